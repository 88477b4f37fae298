#include "tools/shared/course_map.hpp"

#include "grader/parallel.hpp"
#include "grader/text.hpp"

namespace tools {

using namespace grader;

namespace {

std::string standing(bool done, bool here, bool skipped) {
  const Palette palette = Palette::for_standard_output();
  if (done) return palette.green("done");
  if (here) return palette.yellow("you are here");
  return skipped ? "skipped" : "to do";
}

}  // namespace

std::string Task::key() const {
  return drill != nullptr ? fmt::format("stage{}/drills/{}", stage->number, drill->name)
                          : fmt::format("stage{}/step{}", stage->number, step + 1);
}

std::string Task::title() const {
  return drill != nullptr ? fmt::format("drill {}: {}", drill->name, drill->title)
                          : fmt::format("step {}: {}", step + 1, stage->steps[step].title);
}

CourseMap::CourseMap(Session& session, StudentState state)
    : session_(session), state_(std::move(state)), submission_(session.submission()) {
  for (const Stage& stage : session.course.stages) {
    for (const Drill& drill : drills_.all) {
      if (drill.stage != stage.number) continue;
      tasks_.push_back({.stage = &stage, .drill = &drill});
      drill_files_[&drill] = read_drill(drill, work_folder(session.options));
      drill_results_[&drill] = std::nullopt;
    }
    std::set<std::size_t> steps;
    for (const Test& test : stage.tests) {
      if (!steps.insert(test.step).second) continue;
      const Exercise* exercise = &session.course.exercise(test.exercise);
      tasks_.push_back({.stage = &stage, .exercise = exercise, .step = test.step});
      exercise_results_[exercise] = std::nullopt;
    }
  }
}

std::vector<const Task*> CourseMap::tasks_of(const std::string& name) const {
  std::vector<const Task*> own;
  for (const Task& task : tasks_) {
    if (canonical_name(task.name()) == canonical_name(fs::path(name).stem())) own.push_back(&task);
  }
  return own;
}

std::string CourseMap::path_of(const Task& task) const {
  return task.drill != nullptr ? drill_files_.at(task.drill).path
                               : submission_.parts_for(*task.exercise).front().path;
}

bool CourseMap::is_untouched_drill(const Task& task) const {
  return task.drill != nullptr && drill_files_.at(task.drill).state == Part::State::untouched;
}

const DrillResult& CourseMap::drill_result(const Task& drill) {
  std::optional<DrillResult>& result = drill_results_.at(drill.drill);
  if (!result) {
    result = check_drill(session_.workshop, drill_files_.at(drill.drill), session_.check_options());
  }
  return *result;
}

const StageResult& CourseMap::exercise_result(const Task& step) {
  std::optional<StageResult>& result = exercise_results_.at(step.exercise);
  if (!result) {
    result = session_.checker.check({step.exercise}, submission_, session_.check_options());
  }
  return *result;
}

bool CourseMap::is_done(const Task& task) {
  // Every starter fails, so a fresh copy of the course is mapped without a compile.
  if (task.drill != nullptr) return !is_untouched_drill(task) && !drill_result(task).failure;
  const std::vector<TestResult>& results = exercise_result(task).tests;
  return std::none_of(results.begin(), results.end(), [&](const TestResult& result) {
    return result.test->step == task.step && result.failure;
  });
}

const Task* CourseMap::next_among(const std::vector<const Task*>& candidates) {
  for (const bool skipped : {false, true}) {
    for (const Task* task : candidates) {
      if (is_skipped(*task) == skipped && !is_done(*task)) return task;
    }
  }
  return nullptr;
}

const Task* CourseMap::next(std::size_t place) {
  std::vector<const Task*> path;
  for (std::size_t i = 0; i < tasks_.size(); ++i) {
    path.push_back(&tasks_[(place + i) % tasks_.size()]);
  }
  return next_among(path);
}

void CourseMap::grade_everything() {
  std::set<std::string> names;
  std::vector<const Task*> one_a_file;
  for (const Task& task : tasks_) {
    if (names.insert(task.name()).second) one_a_file.push_back(&task);
  }
  in_parallel(one_a_file.size(), [&](std::size_t i) { is_done(*one_a_file[i]); });
}

std::string CourseMap::stage_line(const Stage& stage, const Task* here) {
  int drills = 0;
  int drills_done = 0;
  bool done = true;
  bool rest_is_skipped = true;
  std::map<const Exercise*, const StageResult*> results;
  for (const Task& task : tasks_) {
    if (task.stage != &stage) continue;
    if (task.drill != nullptr) {
      ++drills;
      drills_done += is_done(task) ? 1 : 0;
    } else {
      results[task.exercise] = &exercise_result(task);
    }
    if (is_done(task)) continue;
    done = false;
    rest_is_skipped = rest_is_skipped && is_skipped(task);
  }
  int score = 0;
  int most = 0;
  for (const auto& [exercise, result] : results) {
    score += result->score();
    most += result->max_score();
  }
  return fmt::format("  Stage {}  {:28} drills {}/{}  {:>3}/{:<3}  {}\n", stage.number, stage.title,
                     drills_done, drills, score, most,
                     standing(done, here != nullptr && here->stage == &stage, rest_is_skipped));
}

std::string CourseMap::map_text(const Task* here, const std::function<bool(const Stage&)>& opened) {
  grade_everything();
  std::string text;
  for (const Stage& stage : session_.course.stages) {
    text += stage_line(stage, here);
    for (const Task& task : tasks_) {
      if (task.stage != &stage || !opened(stage)) continue;
      const std::string label = task.drill != nullptr ? "drill " + task.name() : task.title();
      text += fmt::format("    {:55}  {}\n", label,
                          standing(is_done(task), &task == here, is_skipped(task)));
    }
  }
  return text;
}

std::string CourseMap::progress_bar() {
  constexpr std::size_t kWidth = 40;
  grade_everything();
  std::size_t done = 0;
  for (const Task& task : tasks_) done += is_done(task) ? 1 : 0;
  return fmt::format("[{:-<{}}] {}/{} drills and steps done\n",
                     std::string(done * kWidth / tasks_.size(), '#'), kWidth, done, tasks_.size());
}

std::string CourseMap::next_text(const Task* next) const {
  if (next == nullptr) return "Every drill and stage passes. You have finished the course.\n";
  const Stage& stage = *next->stage;
  const std::string variables = session_.report_context().variables;
  const std::string& section =
      next->drill != nullptr ? next->drill->section : stage.steps[next->step].section;
  const std::string check = fmt::format("make check-stage{}{}", stage.number, variables);
  return fmt::format(
      "Next: stage {}, {}{}\n"
      "  Read   {}{}\n"
      "  Edit   {}\n"
      "  Check  {}\n",
      stage.number, next->title(), is_skipped(*next) ? " (skipped before)" : "",
      stage.lesson().string(), section.empty() ? "" : ", especially \"" + section + '"',
      printable(path_of(*next)),
      next->drill == nullptr
          ? check
          : fmt::format("make drills-stage{} ONLY={}{}\n  Later  {}, after the drills",
                        stage.number, next->name(), variables, check));
}

}  // namespace tools
