#include "grader/test_run.hpp"

#include "explorer/engine/random.hpp"
#include "grader/parallel.hpp"
#include "grader/progress.hpp"

namespace grader {
namespace {

// A long test is cut into slices that can run side by side. The cut does not depend on the number
// of cores, and the earliest failing slice counts, so neither does the result.
constexpr std::uint32_t kSchedulesPerSlice = 1000;
constexpr std::uint32_t kCostOfASlice = 150;  // in schedules, about

std::vector<Slice> slices_of(const std::vector<const Test*>& tests, std::uint64_t seed) {
  std::vector<Slice> slices;
  for (const Test* test : tests) {
    explorer::Random seeds(explorer::Random(seed).next());
    for (std::uint32_t left = test->schedules; left > 0;) {
      const std::uint32_t schedules = std::min(left, kSchedulesPerSlice);
      slices.push_back({test, seeds.next(), schedules});
      left -= schedules;
    }
  }
  return slices;
}

struct Lane {
  std::vector<std::size_t> indices;
  std::vector<Slice> slices;
  std::size_t cost = 0;
};

// Deals the slices out, in order, to lanes that take about as long as each other.
std::vector<Lane> deal(const std::vector<Slice>& slices, std::size_t most_lanes) {
  std::vector<Lane> lanes(std::min(most_lanes, slices.size()));
  for (std::size_t index = 0; index < slices.size(); ++index) {
    Lane& lane = *std::min_element(lanes.begin(), lanes.end(),
                                   [](const Lane& a, const Lane& b) { return a.cost < b.cost; });
    lane.indices.push_back(index);
    lane.slices.push_back(slices[index]);
    lane.cost += kCostOfASlice + slices[index].schedules;
  }
  return lanes;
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
  const std::vector<Slice> slices = slices_of(tests, options.seed);
  const auto run_slice = [&](const Slice& slice, Explain explain) {
    Trial trial = trial_of(executable, *slice.test, slice.seed);
    trial.schedules = slice.schedules;
    return run_trial(workshop, trial, explain);
  };
  const auto place_of = [&](const Slice& slice) -> std::size_t {
    return std::find(tests.begin(), tests.end(), slice.test) - tests.begin();
  };

  std::mutex mutex;
  std::map<std::size_t, Verdict> failed;  // by slice
  const auto is_needless = [&](std::size_t index) {
    const std::lock_guard lock(mutex);
    return std::any_of(failed.begin(), failed.lower_bound(index), [&](const auto& earlier) {
      return options.stop_at_first_failure || slices[earlier.first].test == slices[index].test;
    });
  };
  // A lane cannot be called off, so one is enough where the first failure ends the run.
  const std::vector<Lane> lanes = deal(slices, options.stop_at_first_failure ? 1 : usable_cores());
  in_parallel(lanes.size(), [&](std::size_t number) {
    const Lane& lane = lanes[number];
    const std::string progress = "Testing " + tests.front()->exercise;
    show_progress(progress);
    const std::size_t passed =
        std::min(count_passes(workshop, executable, lane.slices), lane.slices.size());
    // From the first that did not pass, each is a trial of its own, which tells why.
    for (const std::size_t index : std::span(lane.indices).subspan(passed)) {
      if (is_needless(index)) continue;
      show_progress(fmt::format("{}: {}/{}", progress, place_of(slices[index]) + 1, tests.size()));
      Verdict verdict = run_slice(slices[index], Explain::no);
      const std::lock_guard lock(mutex);
      if (verdict.failure) failed.emplace(index, std::move(verdict));
    }
  });

  TestRun run;
  for (const Test* test : tests) run.results.push_back({test, std::nullopt});
  for (const auto& [index, verdict] : failed) {
    const Slice& slice = slices[index];
    TestResult& result = run.results[place_of(slice)];
    if (result.failure) continue;
    result.failure = verdict.failure;
    const bool killed = verdict.outcome.killed;
    run.repeatable = run.repeatable && !killed;
    if (index == failed.begin()->first && options.explain == Explain::yes && !killed &&
        result.failure->kind != Kind::todo) {
      show_progress("Looking for the shortest way to the failure");
      if (auto explained = run_slice(slice, Explain::yes).failure) result.failure = explained;
    }
    result.failure->rule = rule_broken(*result.failure, *result.test);
  }
  if (options.stop_at_first_failure && !failed.empty()) {
    run.results.resize(place_of(slices[failed.begin()->first]) + 1);
  }
  enforce_required_tests(run.results);
  return run;
}

}  // namespace grader
