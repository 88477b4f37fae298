#include <cmath>
#include <limits>

#include "stage7/load_rig.hpp"

using namespace load_rig;
using namespace support;
using api::percentile;
using api::pick_limit;
using api::run_load;
using api::Task;
using api::Timing;

static void run_at_once(const Task& task) { task(); }

// Step 1: percentiles

SCHEDULED_TEST(Percentile, IsOneOfTheSamples) {
  const Durations samples{40ns, 10ns, 900ns, 20ns};
  EXPECT_EQ(percentile(samples, 1).count(), 10);
  EXPECT_EQ(percentile(samples, 25).count(), 10);
  EXPECT_EQ(percentile(samples, 26).count(), 20);
  EXPECT_EQ(percentile(samples, 50).count(), 20);
  EXPECT_EQ(percentile(samples, 99).count(), 900);
  EXPECT_EQ(percentile(samples, 100).count(), 900);
  EXPECT_EQ(percentile({7ns}, 50).count(), 7);
  EXPECT_EQ(percentile({5ns, 9ns, 5ns, 5ns}, 75).count(), 5);
  EXPECT_EQ(percentile({kAges * 9 + 1ns, 1ns}, 100).count(), (kAges * 9 + 1ns).count());
}

SCHEDULED_TEST(Percentile, FindsTheExactRank) {
  const auto count_down_from = [](int highest) {
    Durations samples;
    for (int sample = highest; sample >= 1; --sample) samples.emplace_back(sample);
    return samples;
  };
  const Durations hundred = count_down_from(100);
  for (const int percent : {7, 14, 28, 29, 55, 56, 57, 58, 99}) {
    EXPECT_EQ(percentile(hundred, percent).count(), percent) << "The samples are 1 to 100.";
  }
  EXPECT_EQ(percentile(count_down_from(1101), 99).count(), 1090) << "The samples are 1 to 1101.";
}

SCHEDULED_TEST(Percentile, RejectsNonsense) {
  EXPECT_THROW(percentile({}, 50), std::invalid_argument);
  EXPECT_THROW(percentile({1ns}, 0), std::invalid_argument);
  EXPECT_THROW(percentile({1ns}, -1), std::invalid_argument);
  EXPECT_THROW(percentile({1ns}, 101), std::invalid_argument);
}

// Step 2: a load. The rig itself checks when each job is submitted, and when `run_load` returns.

SCHEDULED_TEST(RunLoad, SubmitsEachJobWhenItIsDue) {
  // Neither a slow submit nor an unfinished job may shift the timetable.
  Rig({.interval = 2min, .work = minutes({5, 5, 5}), .workers = 3, .submit_takes = 1min}).run();
}

SCHEDULED_TEST(RunLoad, CatchesUpAfterAStall) {
  Rig({.interval = 2min, .work = minutes({7, 0, 0, 0, 0, 1}), .workers = 1}).run();
}

SCHEDULED_TEST(RunLoad, WaitsForEveryJob) {
  Rig({.interval = 0min, .work = {kAges, 1min, 1min}, .workers = 3}).run();
}

SCHEDULED_TEST(RunLoad, TasksMayRunLateAndInAnyOrder) {
  constexpr int kJobs = 300;
  std::vector<Task> held;
  std::optional<TestThread> worker;
  const auto hold_until_the_last = [&](Task task) {
    held.push_back(std::move(task));
    if (held.size() < kJobs) return;
    worker.emplace([&] {
      for (int job = kJobs - 1; job >= 0; --job) held[job]();
    });
  };
  const Timing report =
      run_load({kJobs, 0min, [](std::size_t) { pass_time(1min); }}, hold_until_the_last);
  Durations expected;
  for (int job = 0; job < kJobs; ++job) expected.push_back((kJobs - job) * 1min);
  expect_times("M4", "The latency", report.latencies, expected);
}

SCHEDULED_TEST(RunLoad, CountsTheTimeInTheQueue) {
  const Timing report = Rig({.interval = 1min, .work = minutes({3, 3, 3}), .capacity = 5}).run();
  expect_times("M4", "The latency", report.latencies, minutes({3, 5, 7}));
  expect_times("M4", "The time in the pool", report.times_in_pool, minutes({3, 5, 7}));
}

SCHEDULED_TEST(RunLoad, CountsTheTimeBeforeALateSubmit) {
  // Job 0 holds the only worker until minute 9, and job 1 waits inside `submit` until then.
  const Timing report = Rig({.interval = 2min, .work = minutes({9, 1, 1, 1}), .capacity = 0}).run();
  expect_times("M4", "The latency", report.latencies, minutes({9, 8, 7, 6}));
  expect_times("M4", "The time in the pool", report.times_in_pool, minutes({9, 8, 2, 2}));
}

SCHEDULED_TEST(RunLoad, KeepsFractionsOfAMillisecond) {
  const Timing report = run_load(
      {4, 1500us, [](std::size_t job) { pass_time(job == 1 ? 2400us : 500us); }}, run_at_once);
  expect_times("M4", "The latency", report.latencies, {500us, 2400us, 1400us, 500us}, 200us);
  expect_times("M4", "The time in the pool", report.times_in_pool, {500us, 2400us, 500us, 500us},
               200us);
  expect_throughput(report.throughput, 800, 0.05);
}

SCHEDULED_TEST(RunLoad, IgnoresTheCalendar) {
  const Duration shift = maybe("will set the clock back, not forward") ? -1h : 1h;
  const auto work = [&](std::size_t) {
    explorer::shift_wall_clock(shift);
    pass_time(1min);
  };
  // Also in the middle of the wait for job 1.
  const TestThread administrator([&] { pass_time(2min), explorer::shift_wall_clock(shift); });
  const Timing report = run_load({2, 3min, work}, run_at_once);
  expect_times("M4", "The latency", report.latencies, minutes({1, 1}));
  expect_times("M4", "The time in the pool", report.times_in_pool, minutes({1, 1}));
  expect_throughput(report.throughput, 2 / 240.0);
}

SCHEDULED_TEST(RunLoad, SleepsOnAfterASignal) {
  const auto start = std::chrono::steady_clock::now();
  const auto work = [&](std::size_t job) {
    expect_time("M4", "A job's start", std::chrono::steady_clock::now() - start, job * 4min);
    explorer::interrupt_next_sleep();
  };
  run_load({3, 4min, work}, run_at_once);
}

SCHEDULED_TEST(RunLoad, ThroughputIsWhatWasAchieved) {
  // The first job is the last to finish, at minute 10.
  const Timing overlapping =
      Rig({.interval = 1min, .work = minutes({10, 2, 2}), .workers = 2}).run();
  expect_throughput(overlapping.throughput, 3 / 600.0);
  // A pool that idles gets no credit for what it could have done.
  const Timing idling = Rig({.interval = 4min, .work = minutes({1, 1})}).run();
  expect_throughput(idling.throughput, 2 / 300.0);
  // All finish at minute 1, although the last `submit` returns only at minute 5.
  const Timing lingering = Rig({.work = minutes({1}), .submit_takes = 5min}).run();
  expect_throughput(lingering.throughput, 1 / 60.0);
}

SCHEDULED_TEST(RunLoad, LoadsAreIndependent) {
  const auto measure_inside = [](std::size_t) {
    const Timing inner = run_load({3, 1min, [](std::size_t) { pass_time(1min); }}, run_at_once);
    expect_times("G6", "In a load run by a job, the latency", inner.latencies, minutes({1, 1, 1}));
  };
  const auto measure = [&] {
    const Timing outer = run_load({3, 1min, measure_inside}, run_at_once);
    expect_times("G6", "The latency", outer.latencies, minutes({3, 5, 7}));
  };
  const TestThread other(measure);
  measure();
}

SCHEDULED_TEST(RunLoad, RejectsNonsense) {
  const auto submit = [](const Task&) { FAIL() << "A task is submitted for an invalid load."; };
  const auto work = [](std::size_t) {};
  for (const Duration interval : Durations{1min, 0ns, -1ns}) {
    EXPECT_THROW(run_load({0, interval, work}, submit), std::invalid_argument);
  }
  for (const std::size_t jobs : {2, 1, 300}) {
    for (const Duration interval : Durations{-1ns, -1h, Duration::min()}) {
      EXPECT_THROW(run_load({jobs, interval, work}, submit), std::invalid_argument)
          << "jobs = " << jobs << ", interval = " << interval.count() << " ns.";
    }
  }
}

// Step 3: when submit throws

SCHEDULED_TEST(RunLoad, ARefusalWaitsForEarlierJobs) {
  Rig rig({.interval = 1min, .work = minutes({4, 2, 1, 1, 1, 1, 1}), .workers = 3});
  const int number = any_of("the number thrown", {2, 1});
  rig.refuse(any_of("the job refused", {2, 0, 6}), [&] { throw_number(number); });
  std::exception_ptr error;
  try {
    rig.run();
  } catch (...) {
    error = std::current_exception();
  }
  EXPECT_EQ(number_thrown(error), number) << "What `submit` threw must come out.";
}

// Step 4: picking the limit

// Ten jobs, of which the slowest took `worst`. Only the latencies tell limits apart.
static Timing report_with(Duration worst, double throughput = 100) {
  Timing report{Durations(10, 1ms), Durations(10, 1ms), throughput};
  report.latencies[3] = worst;
  return report;
}

SCHEDULED_TEST(PickLimit, PicksTheSmallestThatMeetsTheTarget) {
  const auto measure = [](std::size_t limit) {
    return report_with(Duration(120ms) / limit, 10.0 * static_cast<double>(limit));
  };
  EXPECT_EQ(pick_limit(8, {99, 45ms}, measure), 3U);
  EXPECT_EQ(pick_limit(8, {99, 40ms}, measure), 3U) << "Just meeting the target is enough.";
  EXPECT_EQ(pick_limit(8, {99, 40ms - 1ns}, measure), 4U);
  EXPECT_EQ(pick_limit(8, {90, 45ms}, measure), 1U) << "Nine jobs in ten are quick at any limit.";
  EXPECT_EQ(pick_limit(8, {99, 45ms, 50}, measure), 5U) << "The throughput counts too.";
  EXPECT_EQ(pick_limit(8, {99, 15ms}, measure), 8U);
  EXPECT_EQ(pick_limit(7, {99, 15ms}, measure), std::nullopt);
}

SCHEDULED_TEST(PickLimit, AssumesNoTrend) {
  std::vector<Timing> reports;
  std::optional<std::size_t> expected;
  for (std::size_t limit = 1; limit <= 8; ++limit) {
    const Duration worst = any_of("milliseconds", {10, 20, 30, 90}) * 1ms;
    const double throughput = any_of("jobs a second", {100, 80, 60, 10});
    reports.push_back(report_with(worst, throughput));
    if (!expected && worst == 10ms && throughput >= 80) expected = limit;
  }
  const auto measure = [&](std::size_t limit) { return reports.at(limit - 1); };
  EXPECT_EQ(pick_limit(reports.size(), {99, 15ms, 70}, measure), expected);
}

SCHEDULED_TEST(PickLimit, ANearMissIsAMiss) {
  for (const Duration latency : Durations{40ms, 40ms + 1ns, 40ms - 1ns, kAges * 9}) {
    const auto measure = [&](std::size_t limit) {
      return report_with(limit == 1 ? latency + 1ns : latency);
    };
    EXPECT_EQ(pick_limit(2, {99, latency}, measure), 2U) << "Limit 1 is a nanosecond too slow.";
  }
  for (const double throughput : {100.0, 100.25, 0.001}) {
    const auto measure = [&](std::size_t limit) {
      return report_with(1ms, limit == 1 ? std::nextafter(throughput, 0) : throughput);
    };
    EXPECT_EQ(pick_limit(2, {99, 5ms, throughput}, measure), 2U)
        << "The throughput of limit 1 is just below the target's.";
  }
}

SCHEDULED_TEST(PickLimit, MeasuresNoMoreThanItMust) {
  const std::size_t only_good_limit = any_of("the only good limit", {3, 1, 2, 150});
  const std::size_t most =
      maybe("sets no real bound") ? std::numeric_limits<std::size_t>::max() : std::size_t{200};
  std::vector<Counter> measured(only_good_limit + 1);
  Gauge measuring;
  const auto measure = [&](std::size_t limit) {
    const Gauge::Inside inside(measuring);
    EXPECT_TRUE(limit >= 1 && limit <= only_good_limit) << "It measures limit " << limit << ".";
    EXPECT_EQ(measured[limit].add(), 1) << "Limit " << limit << " is measured twice.";
    return report_with(limit == only_good_limit ? 1ms : 1s);
  };
  EXPECT_EQ(pick_limit(most, {99, 5ms}, measure), only_good_limit);
  EXPECT_EQ(measuring.peak(), 1) << "Measurements at the same time disturb each other.";
}

SCHEDULED_TEST(PickLimit, HidesNoError) {
  const auto failing = [](std::size_t limit) {
    if (limit == 2) throw std::system_error(std::make_error_code(std::errc::not_enough_memory));
    return report_with(limit == 1 ? 1s : 1ms);
  };
  EXPECT_THROW(pick_limit(4, {99, 5ms}, failing), std::system_error);
  EXPECT_THROW(pick_limit(1, {0, 5ms}, failing), std::invalid_argument);
}

SCHEDULED_TEST(PickLimit, RejectsABoundOfZero) {
  EXPECT_THROW(pick_limit(0, {99, 5ms}, [](std::size_t) { return report_with(1ms); }),
               std::invalid_argument);
}
