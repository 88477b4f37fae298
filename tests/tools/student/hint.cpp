// `make hint`.
#include "grader/text.hpp"
#include "tools/student/commands.hpp"
#include "tools/student/hint_book.hpp"
#include "tools/student/starters.hpp"

namespace tools {

using namespace grader;

namespace {

std::string reveal(const std::string& key, const Hints& hints) {
  constexpr std::array kKinds = {"a question", "the idea", "the shape of the fix"};
  std::size_t seen = 0;
  StudentState::update([&](StudentState& state) {
    seen = state.hints_seen[key] = std::min(state.hints_seen[key] + 1, hints.size());
  });
  std::string text;
  for (std::size_t i = 0; i < seen; ++i) {
    text +=
        fmt::format("\nHint {} of {}, {}:\n{}", i + 1, hints.size(), kKinds[i], wrap(hints[i], 2));
  }
  return text + (seen < hints.size() ? "\nAsk again for the next.\n" : "\nThat was the last.\n");
}

// For code that cannot be run, where a hint about threads would mislead.
std::string obstacle_text(const Failure& failure) {
  return '\n' + failure_text(failure, Palette::for_standard_output(), Length::brief) + '\n' +
         wrap(failure.kind == Kind::compile_error
                  ? "Hints begin once the file compiles. Mend the first error, since later ones "
                    "often follow from it. Look for a missing #include, and keep the starter's "
                    "names and signatures: the tests call them."
                  : "Hints begin once the checks can run this code. Mend the above first.",
              2);
}

bool cannot_run(const Failure& failure) {
  // Code that copies a move-only job does not compile, and that rule has hints.
  return failure.kind == Kind::unsupported ||
         (failure.kind == Kind::compile_error && failure.rule != "G4");
}

std::string drill_hint(CourseMap& map, const Task& task) {
  if (!map.is_untouched_drill(task)) {
    const Failure& failure = map.drill_result(task).failure.value();
    if (cannot_run(failure)) return obstacle_text(failure);
  }
  return reveal(task.key(), task.drill->hints);
}

std::string test_hint(const Stage& stage, const TestResult& failed) {
  const Failure& failure = failed.failure.value();
  if (cannot_run(failure)) return obstacle_text(failure);
  const HintBook book(stage);
  const std::string key = book.key_for(*failed.test, failure);
  const std::string finding =
      failure.kind == Kind::todo
          ? ""
          : fmt::format("  {}: {}\n", title_of(failed), name_of(failure.kind));
  return finding + reveal(fmt::format("stage{}/{}", stage.number, key), book.all().at(key));
}

std::string step_hint(const Course& course, CourseMap& map, const Task& task) {
  const StageResult& result = map.exercise_result(task);
  const TestResult& failed = *std::find_if(
      result.tests.begin(), result.tests.end(),
      [&](const TestResult& test) { return test.test->step == task.step && test.failure; });
  if (!result.culprit || failed.failure->kind == Kind::todo) return test_hint(*task.stage, failed);
  const Culprit& culprit = *result.culprit;
  return wrap(printable("It builds on " + culprit.path + ", which fails too, so begin there."), 2) +
         test_hint(course.stage_of(*culprit.exercise), culprit.result);
}

// How the last check that failed was run, unless that was on other work.
std::optional<Options> last_checked(const Options& asked) {
  Options last;
  try {
    last = recall_failure(asked);
  } catch (const Error&) {
    return std::nullopt;
  }
  std::error_code gone;
  const fs::path wanted = work_folder(asked.from.empty() ? last : asked);
  if (!last.file.empty() || !fs::equivalent(work_folder(last), wanted, gone)) return std::nullopt;
  return last;
}

}  // namespace

std::vector<const Task*> named_tasks(const CourseMap& map, const std::string& only) {
  const fs::path file = starter_named(only);
  std::vector<const Task*> tasks = map.tasks_of(file);
  if (tasks.empty()) throw Error("{} is not graded. Its lesson says how to run it.", file.string());
  return tasks;
}

std::string reveal_hint(Session& session, CourseMap& map, const Task& task) {
  const std::string path = printable(map.path_of(task));
  const std::string heading = fmt::format("{}\n  {}\n",
                                          Palette::for_standard_output().bold(fmt::format(
                                              "Stage {}, {}", task.stage->number, task.title())),
                                          path);
  if (!fs::exists(map.path_of(task))) {
    const std::string& from = session.options.from;
    return heading + fmt::format("\nThe file is missing. For its starter:  make reset ONLY={}{}\n",
                                 task.name(),
                                 from.empty() ? "" : printable(" FROM=" + shell_quoted(from)));
  }
  return heading +
         (task.drill != nullptr ? drill_hint(map, task) : step_hint(session.course, map, task));
}

int hint(Session& asked) {
  const std::string& only = asked.options.only;
  if (const auto last = only.empty() ? last_checked(asked.options) : std::nullopt) {
    Session session(*last);
    CourseMap map(session);
    if (const Task* task = map.next_among(map.tasks_of(last->only))) {
      print(reveal_hint(session, map, *task));
      return kPassed;
    }
  }
  CourseMap map(asked);
  const Task* task = only.empty() ? map.next() : map.next_among(named_tasks(map, only));
  print(task != nullptr ? reveal_hint(asked, map, *task)
        : only.empty()  ? map.next_text(nullptr)
                        : printable(only) + " passes, so it needs no hint.\n");
  return kPassed;
}

}  // namespace tools
