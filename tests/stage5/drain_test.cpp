#include "stage5/drain_run.hpp"

using namespace api;
using namespace drain_jobs;
using namespace support;
using std::stop_token;

// Step 1: feed, close, wait

SCHEDULED_TEST(Drain, RunsEveryJobOldestFirst) {
  Log order;
  Draining run({.workers = 1, .backlog = any_size("backlog", {0, 2, -1})}, 4);
  run.start([&](int payload, const stop_token&) { return order.add(payload), payload * 10; });
  pass_time(kAges);
  EXPECT_FALSE(run.returned()) << "The input is still open.";
  run.input.send(job(5));
  run.input.close();
  EXPECT_EQ(run.fates(), "completed 1 2 3 4 5");
  EXPECT_EQ(order.in_order(), Numbers({1, 2, 3, 4, 5}));
}

SCHEDULED_TEST(Drain, KeepsBothBounds) {
  const std::size_t workers = any_size("workers", {1, 2, 5});
  const std::size_t backlog = any_size("backlog", {0, 1, 3});
  Draining run({.workers = workers, .backlog = backlog}, 12);
  run.start(run.waits_for_gate());
  pass_time(kAges);
  EXPECT_EQ(run.running.now(), static_cast<int>(workers));
  EXPECT_GE(run.taken(), workers + backlog) << "The backlog must fill up.";
  EXPECT_LE(run.taken(), workers + backlog + 1) << "Beyond the backlog, one job may be in hand.";
  run.input.close();
  run.gate.open();
  EXPECT_EQ(run.report().completed, 12U);
  EXPECT_EQ(run.running.peak(), static_cast<int>(workers));
}

SCHEDULED_TEST(Drain, ManyWorkersAndALongBacklog) {
  constexpr int kBacklog = 130;
  Draining run({.workers = kManyThreads, .backlog = kBacklog}, 0);
  const TestThread caller([&] {
    const Process process = [&](int payload, const stop_token&) {
      const Gauge::Inside inside(run.running);
      return run.gate.wait(), payload * 10;
    };
    EXPECT_EQ(run_and_drain(run.input, process, ignore, run.options).completed,
              std::size_t{kManyThreads + kBacklog});
  });
  for (int number = 1; number <= kManyThreads + kBacklog; ++number) run.input.send(job(number));
  run.input.close();
  settle();
  EXPECT_EQ(run.running.now(), kManyThreads);
  EXPECT_EQ(run.input.size(), 0U) << "The backlog has a place for every job.";
  run.gate.open();
}

SCHEDULED_TEST(Drain, WhateverAJobThrowsIsAFailure) {
  Draining run({.workers = any_size("workers", {1, 2}), .backlog = 1}, 6);
  run.input.close();
  run.start([](int payload, const stop_token&) {
    if (payload <= 4) throw_for(payload);
    if (payload == 5) throw_cancelled(payload);  // although nobody has cancelled the run
    return payload * 10;
  });
  EXPECT_EQ(run.fates(), "completed 6, failed 1 2 3 4 5");
}

SCHEDULED_TEST(Drain, IdsMayRepeat) {
  Draining run({.workers = 2, .backlog = 2}, 0);
  for (int i = 0; i < 4; ++i) run.input.send(job(1));
  run.input.close();
  run.start(run.waits_for_gate());
  settle();
  run.gate.open();
  EXPECT_EQ(run.fates(), "completed 1 1 1 1");
}

SCHEDULED_TEST(Drain, EverySlowReportHoldsTheRunBack) {
  const std::size_t workers = any_size("workers", {1, 2});
  const std::size_t backlog = any_size("backlog", {0, 2});
  Draining run({.workers = workers, .backlog = backlog}, 24);
  Counter reported;
  run.after_outcome = [&] {
    pass_time(1h);
    EXPECT_LE(run.taken() - reported.add(), 2 * (workers + backlog + 1))
        << "Too many jobs are taken but not yet reported.";
  };
  run.input.close();
  run.start(times_ten);
  EXPECT_EQ(run.report().completed, 24U);
}

SCHEDULED_TEST(Drain, StreamsInBoundedMemory) {
  constexpr int kBound = 2 * (2 + 3 + 1);
  const int parcels_before = live_parcels();
  Jobs input;
  Counter taken;
  Counter reported;
  const TestThread sender([&] {
    for (int number = 1; number <= kManyJobs; ++number) input.send(job(number)), taken.add();
    input.close();
  });
  const OnOutcome dawdles = [&](const Outcome&) {
    if (reported.add() % 100 != 1) return;
    pass_time(1h);
    EXPECT_LE(taken.count() - reported.count(), kBound) << "A slow on_outcome holds the run back.";
    EXPECT_LE(live_parcels() - parcels_before, 4 * kBound) << "Reported jobs must not pile up.";
  };
  const Report report = run_and_drain(input, times_ten, dawdles, {.workers = 2, .backlog = 3});
  EXPECT_EQ(report.completed, std::size_t{kManyJobs});
  EXPECT_EQ(reported.count(), kManyJobs);
}

SCHEDULED_TEST(Drain, KeepsNothingForEveryJob) {
  constexpr std::size_t kLeeway =
      600;  // under 8 bytes for every other job between the two stretches
  Jobs input;
  const TestThread sender([&] {
    for (int number = 1; number <= kManyJobs; ++number) input.send(job(number));
    input.close();
  });
  // Slow jobs, so that the backlog never runs empty.
  const Process slow = [](int payload, const stop_token&) {
    pass_time(1min);
    if (payload % 2 == 0) throw Oddity{payload};
    return payload * 10;
  };
  // The most against the least, because containers take and free memory in blocks.
  std::size_t most_early = 0;
  std::size_t least_late = SIZE_MAX;
  int reported = 0;
  const OnOutcome weighs = [&](const Outcome&) {
    const std::size_t bytes = explorer::bytes_in_use();
    if (++reported <= 60) most_early = std::max(most_early, bytes);
    if (reported > kManyJobs - 80 && reported <= kManyJobs - 20) {
      least_late = std::min(least_late, bytes);
    }
  };
  run_and_drain(input, slow, weighs, {.workers = 2, .backlog = 3});
  EXPECT_TRUE(least_late <= most_early + kLeeway)
      << "The run's memory grows with the number of jobs that it has finished.";
}

// Step 2: stop the intake

SCHEDULED_TEST(Drain, AStopReachesAnIdleInput) {
  Draining run({.workers = 2, .backlog = 1}, 1);
  run.start(times_ten);
  pass_time(kAges);
  run.stop.request_stop();
  EXPECT_EQ(run.fates(), "completed 1");
  EXPECT_EQ(run.input.send(job(2)), Status::ok) << "The input is not the run's to close.";
}

SCHEDULED_TEST(Drain, AStopDrainsTheBacklog) {
  const std::size_t backlog = any_size("backlog", {2, 0});
  Draining run({.workers = 1, .backlog = backlog}, 8);
  run.start(run.waits_for_gate());
  settle();
  const std::size_t in_hand = run.taken() - backlog - 1;
  run.stop.request_stop();
  pass_time(kAges);
  EXPECT_EQ(run.stops_seen.count(), 0) << "A stop alone cancels nothing.";
  EXPECT_FALSE(run.returned()) << "The run must wait for its jobs.";
  run.gate.open();
  EXPECT_EQ(run.report().completed, backlog + 1) << "The accepted jobs run, and no other.";
  EXPECT_EQ(run.report().never_started, in_hand) << "The job in hand must be reported.";
}

SCHEDULED_TEST(Drain, AtMostOneJobIsTakenAfterAStop) {
  Draining run({.workers = 2, .backlog = 4}, 8);
  const bool beforehand = maybe("stops before the call");
  if (beforehand) run.stop.request_stop();
  run.start(times_ten);
  if (!beforehand) run.started.wait_for(1);
  run.stop.request_stop();
  const std::size_t most = beforehand ? 0 : run.taken() + 1;
  EXPECT_LE(run.report().total(), most);
}
