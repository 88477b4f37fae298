// `make drills-stageN`.
#include <nlohmann/json.hpp>

#include "grader/parallel.hpp"
#include "grader/text.hpp"
#include "tools/drills/commands.hpp"

namespace tools {

using namespace grader;

namespace {

using Results = std::vector<DrillResult>;

bool has_failed(const DrillResult& result) { return result.failure.has_value(); }

std::size_t passes(const Results& results) {
  return results.size() - std::count_if(results.begin(), results.end(), has_failed);
}

// The first failure comes last and in full, where the eye lands.
std::string report(const Results& results, const ReportContext& context) {
  const Palette& palette = context.palette;
  const auto first = std::find_if(results.begin(), results.end(), has_failed);
  const int stage = results.front().file.drill->stage;
  std::string text = palette.bold(fmt::format("Stage {}: drills", stage)) + "\n\n";
  for (const DrillResult& result : results) {
    if (!result.failure) text += drill_text(result, context);
    if (result.failure && results.size() > 1) text += drill_line(result, palette) + '\n';
  }
  if (first != results.end()) {
    text += (results.size() > 1 ? "\n" : "") + drill_text(*first, context);
  }
  const std::string score = fmt::format("Drills done: {}/{}", passes(results), results.size());
  return text + '\n' + (first == results.end() ? palette.green(score) : palette.bold(score)) + '\n';
}

// Gradescope's results.json, at one point a drill.
std::string json_of(const Results& results, const Course& course) {
  const ReportContext context{course, Palette::plain()};
  nlohmann::json tests = nlohmann::json::array();
  for (const DrillResult& result : results) {
    const Drill& drill = *result.file.drill;
    tests.push_back({{"name", drill.name + ": " + drill.title},
                     {"score", result.failure ? 0 : 1},
                     {"max_score", 1},
                     {"status", result.failure ? "failed" : "passed"},
                     {"output", drill_text(result, context)},
                     {"output_format", "text"},
                     {"extra_data", {{"drill", drill.name}, {"mistake", name_of(drill.mistake)}}}});
    if (result.failure) tests.back()["extra_data"]["kind"] = name_of(result.failure->kind);
  }
  const nlohmann::json json{
      {"score", passes(results)},
      {"output", report(results, context)},
      {"output_format", "text"},
      {"tests", tests},
      {"extra_data", {{"stage", results.front().file.drill->stage}, {"max_score", tests.size()}}}};
  // A student's text may be in any encoding.
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace

fs::path drill_folder(const Options& options) {
  if (options.from.empty()) return "exercises";
  if (fs::is_directory(options.from)) return options.from;
  throw Error("FROM={} is not a folder. It must be laid out like exercises/.", options.from);
}

int check_drills(Session& session) {
  Options options = session.options;
  if (!options.json.empty()) clear_earlier_json(options.json);
  const Drills drills = Drills::load();
  const std::vector<const Drill*> chosen = drills.select(options.stage, options.only);
  const fs::path folder = drill_folder(options);
  Results results(chosen.size());
  in_parallel(chosen.size(), [&](std::size_t i) {
    results[i] =
        check_drill(session.workshop, read_drill(*chosen[i], folder), session.check_options());
  });
  print(report(results, session.report_context()));
  if (!options.json.empty()) write_json(options.json, json_of(results, session.course));

  const auto failed = std::find_if(results.begin(), results.end(), has_failed);
  if (failed == results.end()) return kPassed;
  options.only = failed->file.drill->name;
  options.file.clear();
  remember_failure(options);
  return kFailed;
}

}  // namespace tools
