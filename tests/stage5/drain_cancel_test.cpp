#include "stage5/drain_run.hpp"

using namespace api;
using namespace drain_jobs;
using namespace support;
using std::stop_token;

// Step 3: the deadline

SCHEDULED_TEST(Drain, TheDeadlineCancelsOnTime) {
  constexpr auto kGrace = 1h - 1ns;  // so that any coarser unit cuts it short
  Draining run({.workers = 2, .backlog = 2, .grace = kGrace}, 4);
  if (maybe("closes the input first")) run.input.close();
  run.start(run.obeys_token());
  pass_time(kAges);
  EXPECT_EQ(run.stops_seen.count(), 0) << "The grace begins at the stop, and no sooner.";
  run.stop.request_stop();
  settle();
  explorer::shift_wall_clock(any_of("the wall clock's jump in hours", {0, 5, -5}) * 1h);
  pass_time(kGrace - 100ns);
  EXPECT_EQ(run.stops_seen.count(), 0) << "The grace has not passed yet.";
  pass_time(1s);
  EXPECT_EQ(run.stops_seen.count(), 2) << "The grace has passed.";
  EXPECT_EQ(run.fates(), "cancelled 1 2, never started 3 4");
}

SCHEDULED_TEST(Drain, OneDeadlineCoversTheWholeDrain) {
  Draining run({.workers = 1, .backlog = 3, .grace = 1h}, 4);
  const bool reader_is_slow = maybe("makes on_outcome slow");
  if (reader_is_slow) run.after_outcome = [] { pass_time(kAges); };
  run.start([](int payload, const stop_token& stop) {
    pass_time(40min);
    if (stop.stop_requested()) throw_cancelled(payload);
    return payload * 10;
  });
  settle();
  run.stop.request_stop();
  pass_time(61min);
  EXPECT_EQ(run.stops_seen.count(), run.running.now()) << "Nothing may put the deadline off.";
  if (reader_is_slow && run.started.count() == 1) {
    EXPECT_EQ(run.fates(), "completed 1, never started 2 3 4");
  } else {
    EXPECT_EQ(run.fates(), "completed 1, cancelled 2, never started 3 4");
  }
}

SCHEDULED_TEST(Drain, ASlowReportDoesNotDelayTheDeadline) {
  Draining run({.workers = 2, .backlog = 1, .grace = 1h}, 6);
  run.after_outcome = [&] { run.gate.wait(); };
  run.start(run.obeys_token());
  settle();
  run.stop.request_stop();
  pass_time(61min);
  EXPECT_EQ(run.stops_seen.count(), 2) << "The deadline does not wait for on_outcome.";
  run.gate.open();
  EXPECT_EQ(run.report().cancelled, 2U);
}

SCHEDULED_TEST(Drain, AFateIsSettledWhenTheJobEnds) {
  Draining run({.workers = 2, .backlog = 1, .grace = 1h}, 2);
  run.after_outcome = [&] { run.gate.wait(); };
  // Job 2 ends while the report of job 1 is in its way, and long before the run is cancelled.
  run.start([](int payload, const stop_token&) {
    pass_time(payload * 1h);
    if (payload == 2) throw_cancelled(payload);
    return payload * 10;
  });
  pass_time(kAges);
  (maybe("hurries") ? run.hurry : run.stop).request_stop();
  pass_time(kAges);
  run.gate.open();
  EXPECT_EQ(run.fates(), "completed 1, failed 2");
}

SCHEDULED_TEST(Drain, AnyGraceWorks) {
  using Duration = std::chrono::steady_clock::duration;
  const std::array<Duration, 6> graces{
      0s, -1h, Duration::min(), Duration::max(), Duration::max() - 1h, 2 * kAges};
  const Duration grace =
      graces.at(any_of("grace (0 zero, 1-2 negative, 3-4 endless, 5 long)", {0, 1, 2, 3, 4, 5}));
  Draining run({.workers = 1, .backlog = 1, .grace = grace}, 2);
  run.start(run.waits_for_gate());
  settle();
  run.stop.request_stop();
  grace > 0s ? pass_time(kAges) : settle();
  EXPECT_EQ(run.stops_seen.count(), grace > 0s ? 0 : 1);
  run.gate.open();
  settle();
  EXPECT_TRUE(run.returned()) << "With the work done, the run must not wait for the deadline.";
}

SCHEDULED_TEST(Drain, AJobThatIgnoresItsTokenIsAwaited) {
  Draining run({.workers = 3, .backlog = any_size("backlog", {1, 30}), .grace = 1h}, 3);
  const std::size_t waiting = run.options.backlog;
  for (std::size_t i = 0; i < waiting; ++i) run.input.send(job(9));
  run.start([&](int payload, const stop_token&) {
    run.gate.wait();
    if (payload == 2) throw_for(payload);
    if (payload == 3) throw_cancelled(payload);
    return payload * 10;
  });
  settle();
  run.stop.request_stop();
  pass_time(kAges);
  EXPECT_FALSE(run.returned()) << "Three jobs are still running.";
  run.gate.open();
  EXPECT_TRUE(run.fates().starts_with("completed 1, failed 2, cancelled 3,")) << run.fates();
  EXPECT_EQ(run.report().never_started, waiting);
}

SCHEDULED_TEST(Drain, HurryCancelsAtOnce) {
  Draining run({.workers = 2, .backlog = 1, .grace = kAges}, 3);
  const int before =
      any_of("first (0 nothing, 1 a stop, 2 close, 3 hurry, before the call)", {0, 1, 2, 3});
  if (before == 3) run.hurry.request_stop();
  run.start(run.obeys_token());
  settle();
  if (before == 1) run.stop.request_stop();
  if (before == 2) run.input.close();
  if (maybe("lets everyone fall asleep")) settle();
  run.hurry.request_stop();
  settle();
  EXPECT_TRUE(run.returned());
  EXPECT_EQ(run.fates(), before == 3 ? "" : "cancelled 1 2, never started 3");
}

SCHEDULED_TEST(Drain, CancellingReachesJobsThatShareAnId) {
  Draining run({.workers = 3, .backlog = 2, .grace = 1h}, 0);
  for (int i = 0; i < 5; ++i) run.input.send(job(1));
  const int finisher = any_of("the job that completes, in order of starting", {1, 2, 3});
  Counter arrivals;
  run.start([&](int payload, const stop_token& stop) {
    return (arrivals.add() == finisher ? run.waits_for_gate() : run.obeys_token())(payload, stop);
  });
  settle();
  run.gate.open();
  settle();
  (maybe("hurries") ? run.hurry : run.stop).request_stop();
  pass_time(61min);
  EXPECT_EQ(run.stops_seen.count(), 3) << "Every running job's token must stop, whatever its id.";
  EXPECT_EQ(run.fates(), "completed 1, cancelled 1 1 1, never started 1");
}

SCHEDULED_TEST(Drain, AStopCallbackMayStopTheRun) {
  Draining run({.workers = 1, .backlog = 1, .grace = 1h}, 2);
  const auto stop_both = [&] { run.stop.request_stop(), run.hurry.request_stop(); };
  const bool elsewhere = maybe("lets the callback wait for another thread");
  run.start([&](int payload, const stop_token& stop) -> int {
    const std::stop_callback callback(stop, [&] {
      elsewhere ? in_background(stop_both).join() : stop_both();
      run.gate.open();
    });
    run.gate.wait();
    throw_cancelled(payload);
  });
  settle();
  (maybe("hurries") ? run.hurry : run.stop).request_stop();
  EXPECT_EQ(run.fates(), "cancelled 1, never started 2");
}

SCHEDULED_TEST(Drain, RunsAreIndependent) {
  const auto run_another = [] {
    Draining inner({.workers = 1, .grace = 0s}, 1);
    inner.start(inner.obeys_token());
    inner.started.wait_for(1);
    inner.stop.request_stop();
    EXPECT_EQ(inner.fates(), "cancelled 1");
  };
  Draining outer({.workers = 1, .backlog = 1}, 2);
  const bool from_report = maybe("starts the other run from on_outcome");
  if (from_report) outer.after_outcome = run_another;
  outer.input.close();
  outer.start([&](int payload, const stop_token&) {
    if (!from_report) run_another();
    return payload * 10;
  });
  EXPECT_EQ(outer.fates(), "completed 1 2");
  EXPECT_EQ(outer.stops_seen.count(), 0) << "Ending one run must not affect another.";
}

// Step 4: when the run itself fails

SCHEDULED_TEST(Drain, AThrowingReportEndsTheRun) {
  Draining run({.workers = 2, .backlog = 1}, 5);
  Counter calls;
  const OnOutcome throws = [&](const Outcome&) {
    EXPECT_EQ(calls.add(), 1) << "After it has thrown, on_outcome is not called again.";
    settle();
    throw_number(7);
  };
  const Process process = [](int payload, const stop_token& stop) {
    if (payload > 1) wait_for_stop(stop);
    return payload * 10;
  };
  EXPECT_THROW(run_and_drain(run.input, process, throws, run.options), Oddity);
  EXPECT_EQ(threads_unjoined(), 0U);
}

SCHEDULED_TEST(Drain, RejectsZeroWorkers) {
  Draining run({.workers = 0, .backlog = 1}, 1);
  if (maybe("stops before the call")) run.stop.request_stop(), run.hurry.request_stop();
  EXPECT_THROW(run_and_drain(run.input, times_ten, ignore, run.options), std::invalid_argument);
  EXPECT_EQ(run.taken(), 0U);
}

SCHEDULED_TEST(Drain, SurvivesAFailedStart) {
  Draining run({.workers = 2, .backlog = 1, .grace = 2h}, any_of("jobs", {5, 0}));
  // The stop comes late, so that a timer which starts only then can fail as well.
  const TestThread stopper([&] { pass_time(1h), run.stop.request_stop(); });
  const auto began = std::chrono::steady_clock::now();
  expect_failed_start_is_clean(6, [&] {
    try {
      run_and_drain(run.input, run.obeys_token(), ignore, run.options);
    } catch (const std::system_error&) {
      EXPECT_TRUE(std::chrono::steady_clock::now() - began < 2h) << "It must cancel, not drain.";
      throw;
    }
  });
}

SCHEDULED_TEST(Drain, AFailedStartNeedsNoStop) {
  Draining run({.workers = 2, .backlog = 1}, any_of("jobs", {5, 0}));
  explorer::fail_thread_start(explorer::draw(6), maybe("fails every later start too"));
  const TestThread caller([&] {
    try {
      run_and_drain(run.input, run.obeys_token(), ignore, run.options);
    } catch (const std::system_error&) {
      return;  // SurvivesAFailedStart checks that it comes
    }
  });
  settle();
  EXPECT_EQ(caller.done(), explorer::restore_thread_starts()) << "A failed start ends the run.";
  run.hurry.request_stop();
}
