#include "tools/site/timelines.hpp"

#include "grader/parallel.hpp"
#include "grader/report/json.hpp"
#include "grader/toml_file.hpp"
#include "grader/trial.hpp"

namespace tools {

using namespace grader;

namespace {

constexpr const char* kList = "tests/tools/site/timelines.toml";

// Empty if the example does not fail: the lessons ask their readers to fix some.
std::string explore(Session& session, const fs::path& example) {
  const Submission starters(session.course, "tests/starters", Borrowing::if_needed);
  // A timeline holds the source of every step, and an exercise would be borrowed from solutions/.
  if (!starters.parts_used_by(read_text(example)).empty()) {
    throw Error("{}: {} includes an exercise, so its timeline would show a solution.", kList,
                example.string());
  }
  const auto program =
      build_program(session.workshop, example, starters, Profile::explored_program);
  if (const std::optional<Failure>& failure = program->failure) {
    throw Error("{}: {}\n{}", example.string(), failure->message, failure->excerpt);
  }
  const Verdict verdict = run_trial(session.workshop, {*program}, Explain::yes);
  if (!verdict.failure) return "";
  return timeline_html(example.filename(), *verdict.failure);
}

}  // namespace

std::map<int, Timeline> explore_timelines(Session& session) {
  const toml::table list = read_toml(kList);
  const std::vector<Stage>& stages = session.course.stages;
  std::map<int, Timeline> timelines;
  for (const Stage& stage : stages) {
    const auto entry = list[fmt::format("stage{}", stage.number)];
    if (!entry) continue;
    timelines[stage.number] = {stage.lesson().parent_path() / entry["example"].value_or(""),
                               entry["heading"].value_or(""), ""};
  }
  in_parallel(stages.size(), [&](std::size_t i) {
    const auto found = timelines.find(stages[i].number);
    if (found != timelines.end()) found->second.html = explore(session, found->second.example);
  });
  std::erase_if(timelines, [](const auto& entry) {
    const Timeline& timeline = entry.second;
    if (!timeline.html.empty()) return false;
    print(timeline.example.string() + " does not fail any more, so its timeline is left out.\n");
    return true;
  });
  return timelines;
}

}  // namespace tools
