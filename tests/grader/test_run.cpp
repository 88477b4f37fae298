#include "grader/test_run.hpp"

#include "explorer/engine/random.hpp"
#include "grader/parallel.hpp"
#include "grader/progress.hpp"

namespace grader {
namespace {

// A long test is cut into slices that can run side by side. The cut does not depend on the number
// of cores, and the earliest failing slice counts, so neither does the result.
constexpr std::uint32_t kSchedulesPerSlice = 1000;

struct Slice {
  std::size_t test;
  std::uint64_t seed;
  std::uint32_t schedules;
  std::optional<Verdict> verdict;
};

std::vector<Slice> slices_of(const std::vector<const Test*>& tests, std::uint64_t seed) {
  std::vector<Slice> slices;
  for (std::size_t test = 0; test < tests.size(); ++test) {
    explorer::Random seeds(explorer::Random(seed).next());
    for (std::uint32_t left = tests[test]->schedules; left > 0;) {
      const std::uint32_t schedules = std::min(left, kSchedulesPerSlice);
      slices.push_back({test, seeds.next(), schedules, std::nullopt});
      left -= schedules;
    }
  }
  return slices;
}

std::string rule_broken(const Failure& failure, const Test& test) {
  if (!failure.rule.empty()) return failure.rule;
  if (failure.kind == Kind::data_race || failure.kind == Kind::use_after_destroy) return "G1";
  if (failure.kind == Kind::thread_leak) return "G2";
  return failure.kind == Kind::busy_wait ? "G3" : test.rule;
}

void enforce_required_tests(std::vector<TestResult>& results) {
  const auto fails_required = [](const TestResult& r) { return r.test->required && r.failure; };
  const auto broken = std::find_if(results.begin(), results.end(), fails_required);
  if (broken == results.end()) return;
  for (TestResult& result : results) {
    if (result.failure || result.test->required) continue;
    result.failure = {
        .kind = broken->failure->kind,
        .rule = broken->failure->rule,
        .message = fmt::format("This counts only once \"{}\" passes.", broken->test->title)};
  }
}

}  // namespace

TestRun run_tests(Workshop& workshop, const Executable& executable,
                  const std::vector<const Test*>& tests, const CheckOptions& options) {
  std::vector<Slice> slices = slices_of(tests, options.seed);
  const auto run_slice = [&](const Slice& slice, Explain explain) {
    Trial trial = trial_of(executable, *tests[slice.test], slice.seed);
    trial.schedules = slice.schedules;
    return run_trial(workshop, trial, explain);
  };

  // Slices begin in order, so one that is skipped always comes after a failed one.
  std::mutex mutex;
  std::vector<std::size_t> failed;
  in_parallel(slices.size(), [&](std::size_t index) {
    Slice& slice = slices[index];
    const auto makes_it_needless = [&](std::size_t other) {
      return other < index && (options.stop_at_first_failure || slices[other].test == slice.test);
    };
    std::unique_lock lock(mutex);
    if (std::any_of(failed.begin(), failed.end(), makes_it_needless)) return;
    lock.unlock();
    show_progress(fmt::format("Testing {}: {}/{}", tests[slice.test]->exercise, slice.test + 1,
                              tests.size()));
    slice.verdict = run_slice(slice, Explain::no);
    lock.lock();
    if (slice.verdict->failure) failed.push_back(index);
  });

  TestRun run;
  for (const Test* test : tests) run.results.push_back({test, std::nullopt});
  std::sort(failed.begin(), failed.end());
  for (const std::size_t index : failed) {
    const Slice& slice = slices[index];
    TestResult& result = run.results[slice.test];
    if (result.failure) continue;
    result.failure = slice.verdict->failure;
    const bool killed = slice.verdict->outcome.killed;
    run.repeatable = run.repeatable && !killed;
    if (index == failed.front() && options.explain == Explain::yes && !killed &&
        result.failure->kind != Kind::todo) {
      show_progress("Looking for the shortest way to the failure");
      if (auto explained = run_slice(slice, Explain::yes).failure) result.failure = explained;
    }
    result.failure->rule = rule_broken(*result.failure, *result.test);
  }
  if (options.stop_at_first_failure && !failed.empty()) {
    run.results.resize(slices[failed.front()].test + 1);
  }
  enforce_required_tests(run.results);
  return run;
}

}  // namespace grader
