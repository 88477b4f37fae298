#include "grader/checker.hpp"

#include "grader/parallel.hpp"
#include "grader/report/json.hpp"
#include "grader/test_run.hpp"
#include "grader/text.hpp"

namespace grader {
namespace {

// Why there is no point in building.
std::optional<Failure> obstacle_in(const Parts& parts) {
  for (const Part& part : parts) {
    const std::string user =
        &part == &parts.front() ? "" : parts.front().exercise->file() + " builds on it.";
    const auto failure = [&](Kind kind, const std::string& text) {
      return Failure{.kind = kind, .message = std::string(trim(text + " " + user))};
    };
    if (part.state == Part::State::unreadable) return failure(Kind::compile_error, part.text);
    if (part.state == Part::State::missing) return failure(Kind::todo, part.path + " is missing.");
    // An untouched part that is merely included may never be called.
    if (part.state == Part::State::untouched && user.empty()) {
      return failure(Kind::todo, part.path + " is still the starter.");
    }
  }
  return std::nullopt;
}

std::vector<TestResult> all_failing(const std::vector<const Test*>& tests, const Failure& failure) {
  std::vector<TestResult> results;
  for (const Test* test : tests) {
    results.push_back({test, failure});
    if (failure.rule.empty()) results.back().failure->rule = test->rule;
  }
  return results;
}

}  // namespace

std::string memory_key(const CheckOptions& options) {
  // The grader's own sources stand for the way in which it runs and words things.
  static const std::string of_course = [] {
    std::string sources;
    for (const char* folder : {"tests/grader", "lessons/given"}) {
      for (const fs::path& file : files_under(folder, "pp")) sources += read_file(file);
    }
    return fingerprint(sources);
  }();
  return fmt::format("{} {} {}", options.seed, options.explain == Explain::yes, of_course);
}

StageResult Checker::check(const std::vector<const Exercise*>& exercises,
                           const Submission& submission, const CheckOptions& options) {
  std::vector<Parts> parts;
  for (const Exercise* exercise : exercises) parts.push_back(submission.parts_for(*exercise));
  std::vector<std::vector<TestResult>> by_exercise(exercises.size());
  in_parallel(parts.size(),
              [&](std::size_t i) { by_exercise[i] = check_exercise(parts[i], options); });

  StageResult result{.stage = &course_.stage_of(*exercises.front())};
  std::set<std::string> borrowed;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    result.tests.insert(result.tests.end(), by_exercise[i].begin(), by_exercise[i].end());
    for (const Part& part : parts[i]) {
      if (part.state == Part::State::borrowed && !obstacle_in(parts[i])) {
        borrowed.insert(part.exercise->file());
      }
    }
  }
  std::sort(result.tests.begin(), result.tests.end(),
            [](const TestResult& a, const TestResult& b) { return a.test < b.test; });
  result.borrowed.assign(borrowed.begin(), borrowed.end());
  if (const TestResult* failed = result.first_failure();
      failed && options.explain == Explain::yes) {
    result.culprit = find_culprit(*failed, submission, options);
  }
  return result;
}

std::vector<TestResult> Checker::check_exercise(const Parts& parts, const CheckOptions& options) {
  const Exercise& exercise = *parts.front().exercise;
  const std::vector<const Test*> tests = course_.stage_of(exercise).tests_of(exercise);
  if (const auto obstacle = obstacle_in(parts)) return all_failing(tests, *obstacle);

  const fs::path memory = memory_of(parts, tests, options);
  if (options.remember && fs::exists(memory)) {
    if (auto remembered = results_from_json(read_file(memory), tests)) return *remembered;
  }
  const std::unique_ptr<Executable> executable = build_tests(workshop_, parts);
  // Not remembered: a compile is quick to fail again, and may have failed for lack of memory.
  if (executable->failure) return all_failing(tests, *executable->failure);

  const TestRun run = run_tests(workshop_, *executable, tests, options);
  const bool is_complete = run.results.size() == tests.size();
  if (options.remember && run.repeatable && is_complete) {
    write_file(memory, results_to_json(run.results));
  }
  return run.results;
}

fs::path Checker::memory_of(const Parts& parts, const std::vector<const Test*>& tests,
                            const CheckOptions& options) {
  const Exercise& exercise = *parts.front().exercise;
  std::string key = memory_key(options);
  for (const Part& part : parts) key += fingerprint(part.path) + fingerprint(part.text);
  for (const Test* test : tests)
    key += fmt::format("{} {} {} {}", test->name, test->rule, test->schedules, test->required);
  key += workshop_.key_of({exercise.adapter(), Profile::exercise});
  for (const Source& source : test_sources(exercise)) key += workshop_.key_of(source);
  return workshop_.folder() / "results" / (exercise.name + "-" + fingerprint(key) + ".json");
}

std::optional<Culprit> Checker::find_culprit(const TestResult& failed, const Submission& submission,
                                             const CheckOptions& options) {
  Parts parts = submission.parts_for(course_.exercise(failed.test->exercise));
  if (parts.front().state != Part::State::written) return std::nullopt;
  parts.erase(parts.begin());
  std::sort(parts.begin(), parts.end(), [](const Part& a, const Part& b) {
    return std::pair(a.exercise->stage, a.exercise) < std::pair(b.exercise->stage, b.exercise);
  });
  for (const Part& part : parts) {
    if (part.state == Part::State::borrowed) continue;
    // With the usual options, so that the student's earlier check of it is remembered.
    const auto results = check_exercise(submission.parts_for(*part.exercise), options);
    const TestResult* own = first_failure_in(results);
    // A part that only mishandles failed thread starts explains no other failure.
    if (own == nullptr || (own->test->rule == "G5" && failed.test->rule != "G5")) continue;
    return Culprit{part.exercise, part.path, *own};
  }
  return std::nullopt;
}

}  // namespace grader
