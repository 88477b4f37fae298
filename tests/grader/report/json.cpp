#include "grader/report/json.hpp"

#include <nlohmann/json.hpp>

#include "grader/files.hpp"
#include "grader/text.hpp"

namespace grader {

using Json = nlohmann::json;

NLOHMANN_JSON_SERIALIZE_ENUM(Moment::Role, {{Moment::Role::acts, "acts"},
                                            {Moment::Role::waits, "waits"},
                                            {Moment::Role::wakes, "wakes"},
                                            {Moment::Role::ends, "ends"},
                                            {Moment::Role::note, "note"},
                                            {Moment::Role::setting, "setting"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line, function)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Moment, thread, role, action, place, locks, wakes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Narrative, threads, situation, steps, starts_midway, remark,
                                   sources)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failure, kind, rule, message, excerpt, seed, narrative)

namespace {

// A student's text may be in any encoding.
std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json gradescope_test(const TestResult& result, const Stage& stage, const ReportContext& context) {
  const Test& test = *result.test;
  Json entry{{"name", fmt::format("{}: {} ({})", test.exercise, test.title, test.rule)},
             {"score", result.score()},
             {"max_score", test.points},
             {"status", result.failure ? "failed" : "passed"},
             {"extra_data",
              {{"exercise", test.exercise},
               {"test", test.name},
               {"step", test.step + 1},
               {"rule", result.failure ? result.failure->rule : test.rule}}}};
  if (result.failure) {
    entry["extra_data"]["kind"] = name_of(result.failure->kind);
    entry["output"] = advice_text(stage, result, context, Length::brief);
    entry["output_format"] = "text";
  }
  return entry;
}

}  // namespace

std::string gradescope_json(const StageResult& result, const Course& course) {
  const ReportContext context{course, Palette::plain()};
  Json tests = Json::array();
  for (const TestResult& test : result.tests) {
    tests.push_back(gradescope_test(test, *result.stage, context));
  }
  const Json json{{"score", result.score()},
                  {"output", stage_text(result, context)},
                  {"output_format", "text"},
                  {"tests", tests},
                  {"extra_data",
                   {{"stage", result.stage->number},
                    {"max_score", result.max_score()},
                    {"borrowed", result.borrowed}}}};
  return dump(json, 2) + '\n';
}

std::string results_to_json(const std::vector<TestResult>& results) {
  Json json = Json::array();
  for (const TestResult& result : results) {
    json.push_back(result.failure ? Json(*result.failure) : Json());
  }
  return dump(json);
}

std::optional<std::vector<TestResult>> results_from_json(const std::string& text,
                                                         const std::vector<const Test*>& tests) {
  const Json json = Json::parse(text, nullptr, false);
  if (!json.is_array() || json.size() != tests.size()) return std::nullopt;
  std::vector<TestResult> results;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    results.push_back({tests[i], std::nullopt});
    if (!json[i].is_null()) results.back().failure = json[i].get<Failure>();
  }
  return results;
}

std::string timeline_html(const std::string& title, const Failure& failure) {
  const Json story{
      {"title", title}, {"headline", headline_of(failure)}, {"narrative", failure.narrative}};
  // Escaped, or "</script>" in a student's source would end the element.
  return replace_all(read_text("tests/grader/report/timeline.html"), "\"STORY\"",
                     replace_all(dump(story), "<", "\\u003c"));
}

std::string compilation_database(const std::map<fs::path, Strings>& commands) {
  Json json = Json::array();
  for (const auto& [file, arguments] : commands) {
    json.push_back({{"directory", fs::current_path().string()},
                    {"file", file.string()},
                    {"arguments", arguments}});
  }
  return dump(json, 1) + '\n';
}

}  // namespace grader
