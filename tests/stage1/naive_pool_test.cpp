#include <array>
#include <memory>

#include "stage1/naive_pool_api.hpp"
#include "support/testing.hpp"

using api::NaivePool;
using namespace support;

// Step 1: run jobs

SCHEDULED_TEST(NaivePool, RunsEachJobOnce) {
  Log ran;
  NaivePool pool(any_of("workers", {1, 2, 3}));
  for (const int job : {1, 2, 3, 4}) pool.submit([&ran, job] { ran.add(job); });
  settle();
  EXPECT_EQ(ran.sorted(), Numbers({1, 2, 3, 4}));
}

SCHEDULED_TEST(NaivePool, TakesOldestFirst) {
  Log ran;
  Gate gate;
  NaivePool pool(1);
  pool.submit([&] { gate.wait(); });
  for (const int job : {1, 2, 3}) pool.submit([&ran, job] { ran.add(job); });
  gate.open();
  settle();
  EXPECT_EQ(ran.in_order(), Numbers({1, 2, 3}));
}

SCHEDULED_TEST(NaivePool, RunsAsManyJobsAsWorkers) {
  const int workers = any_of("workers", {1, 2, 3, 5});
  Gauge running;
  Gate gate;
  Log threads;
  NaivePool pool(workers);
  if (maybe("lets the workers fall asleep")) settle();
  for (int i = 0; i < workers + 2; ++i) {
    pool.submit([&] {
      const Gauge::Inside inside(running);
      threads.add(explorer::this_thread());
      gate.wait();
    });
  }
  settle();
  EXPECT_EQ(running.now(), workers);
  gate.open();
  settle();
  EXPECT_EQ(running.peak(), workers);
  EXPECT_EQ(threads.distinct(), workers) << "The same threads must run job after job.";
}

SCHEDULED_TEST(NaivePool, SubmitNeverWaits) {
  Gate gate;
  Counter ran;
  NaivePool pool(1);
  pool.submit([&] {
    pool.submit([&] { ran.add(); });
    gate.wait();
  });
  const int backlog = 3;
  auto submitting = in_background([&] {
    for (int i = 0; i < backlog; ++i) pool.submit([&] { ran.add(); });
  });
  settle();
  EXPECT_TRUE(submitting.done()) << "submit must not wait for a busy worker.";
  EXPECT_EQ(ran.count(), 0) << "Only a worker may run a job.";
  gate.open();
  settle();
  EXPECT_EQ(ran.count(), backlog + 1);
}

SCHEDULED_TEST(NaivePool, DestructorRunsQueuedJobs) {
  const int workers = any_of("workers", {1, 2});
  const int jobs = any_of("jobs", {0, 1, 4});
  Counter ran;
  Gauge running;
  {
    NaivePool pool(workers);
    for (int i = 0; i < jobs; ++i) {
      pool.submit([&] {
        const Gauge::Inside inside(running);
        ran.add();
      });
    }
  }
  EXPECT_EQ(ran.count(), jobs);
  EXPECT_LE(running.peak(), workers);
  EXPECT_EQ(threads_unjoined(), 0U);
}

SCHEDULED_TEST(NaivePool, DestructorRunsWhatJobsSubmit) {
  const bool slow = maybe("makes the jobs slow");
  Counter ran;
  {
    std::function<void(int)> run_generation;
    NaivePool pool(any_of("workers", {1, 2}));
    run_generation = [&](int left) {
      if (slow) pass_time(1h);
      if (left > 0) pool.submit([&, left] { run_generation(left - 1); });
      ran.add();
    };
    pool.submit([&] { run_generation(2); });
  }
  EXPECT_EQ(ran.count(), 3);
}

// Step 2: wait for idle

SCHEDULED_TEST(NaivePool, WaitIdleWaitsForRunningJobs) {
  Gate gate;
  int written_by_job = 0;  // no lock: wait_idle must order the write before the read
  NaivePool pool(any_of("workers", {1, 2}));
  pool.submit([&] {
    gate.wait();
    written_by_job = 7;
  });
  pool.submit([] {});
  auto waiting = in_background([&] {
    pool.wait_idle();
    return written_by_job;
  });
  settle();
  EXPECT_FALSE(waiting.done()) << "An empty queue is not an idle pool: a job is still running.";
  gate.open();
  EXPECT_EQ(waiting.get(), 7);
}

SCHEDULED_TEST(NaivePool, WaitIdleShowsWhatEveryJobWrote) {
  Gate gate;
  std::array<int, 2> written{};
  NaivePool pool(2);
  for (int& number : written) pool.submit([&] { gate.wait(), number = 7; });
  if (maybe("lets both jobs start")) settle();
  gate.open();
  if (maybe("lets both jobs end")) settle();
  pool.wait_idle();
  EXPECT_EQ(written[0] + written[1], 14);
}

SCHEDULED_TEST(NaivePool, SeveralThreadsMayWait) {
  Gate gate;
  NaivePool pool(any_of("workers", {1, 2}));
  pool.submit([&] { gate.wait(); });
  const auto wait = [&, goes_on = maybe("lets each waiter submit a job afterwards")] {
    pool.wait_idle();
    if (goes_on) pool.submit([] {});
  };
  auto first = in_background(wait);
  auto second = in_background(wait);
  if (maybe("lets both fall asleep")) settle();
  gate.open();
  settle();
  EXPECT_TRUE(first.done() && second.done()) << "Every waiter must wake.";
}

SCHEDULED_TEST(NaivePool, StaysUsableAfterWaitIdle) {
  Counter ran;
  NaivePool pool(any_of("workers", {1, 2}));
  pool.wait_idle();
  for (const int batch : {1, 2}) {
    pool.submit([&] { pool.submit([&] { ran.add(); }); });
    pool.wait_idle();
    EXPECT_EQ(ran.count(), batch);
  }
}

// Step 3: every schedule

static void expect_every_worker_helps(int workers, int jobs) {
  Gate gate;
  Counter started;
  Counter finished;
  NaivePool pool(workers);
  settle();
  for (int i = 0; i < workers; ++i) pool.submit([&] { started.add(), gate.wait(); });
  started.wait_for(workers);
  // A worker that took this job together with later ones would keep those from the others.
  pool.submit([&] { finished.wait_for(jobs); });
  for (int i = 0; i < jobs; ++i) pool.submit([&] { finished.add(); });
  gate.open();
  pool.wait_idle();
  EXPECT_EQ(finished.count(), jobs);
}

SCHEDULED_TEST(NaivePool, KeepsTheRulesAtScale) {
  expect_every_worker_helps(kManyThreads, 2);
  expect_every_worker_helps(2, 1100);

  // The queue grows long after its front has moved on.
  Gate gate;
  int next = 0;
  NaivePool pool(1);
  pool.submit([&] { gate.wait(); });
  settle();
  for (int job = 0; job < 300; ++job) pool.submit([&next, job] { EXPECT_EQ(job, next++); });
  gate.open();
}

SCHEDULED_TEST(NaivePool, WaitingCostsNothing) {
  Gate gate;
  auto pool = std::make_unique<NaivePool>(2);
  pass_time(kAges);
  Counter started;
  for (int i = 0; i < 2; ++i) {
    pool->submit([&] {
      started.add();
      gate.wait();
    });
  }
  settle();
  EXPECT_EQ(started.count(), 2) << "Every worker must still be there after a long pause.";
  auto waiting = in_background([&] {
    if (maybe("waits for idle first")) pool->wait_idle();
    pool.reset();
  });
  pass_time(kAges);
  EXPECT_FALSE(waiting.done()) << "Waiting must not give up, however long the jobs take.";
  gate.open();
}

SCHEDULED_TEST(NaivePool, PoolsAreIndependent) {
  Counter ran;
  Gate gate;
  NaivePool busy(1);
  NaivePool outer(1);
  busy.submit([&] { gate.wait(); });
  auto inner = std::make_unique<NaivePool>(1);
  outer.submit([&] {
    inner->submit([&] { ran.add(); });
    inner->wait_idle();
    EXPECT_EQ(ran.count(), 1);
    inner->submit([&] { ran.add(); });
    inner.reset();
  });
  outer.wait_idle();
  outer.submit([&] { ran.add(); });
  settle();
  EXPECT_EQ(ran.count(), 3) << "Ending one pool must not affect another.";
  gate.open();
}

SCHEDULED_TEST(NaivePool, AJobMayHaveAPoolOfItsOwn) {
  const bool is_late = maybe("lets the job wait until its pool is being destroyed");
  Counter ran;
  {
    NaivePool outer(1);
    outer.submit([&] {
      if (is_late) pass_time(1h);
      Counter started;
      {
        NaivePool inner(2);
        for (int i = 0; i < 2; ++i) inner.submit([&] { started.add(), started.wait_for(2); });
        started.wait_for(2);
      }
      outer.submit([&] { ran.add(); });
    });
    if (!is_late) outer.wait_idle();
  }
  EXPECT_EQ(ran.count(), 1);
}

SCHEDULED_TEST(NaivePool, KeepsNoJobBehind) {
  const int before = live_parcels();
  {
    NaivePool pool(any_of("workers", {1, 2}));
    for (const int job : {1, 2}) pool.submit([payload = std::make_shared<Payload>(job)] {});
  }
  EXPECT_EQ(live_parcels() - before, 0) << "Jobs are destroyed by the destructor at the latest.";
}

// Step 4: when a thread cannot start

SCHEDULED_TEST(NaivePool, RejectsZeroWorkers) { EXPECT_THROW(NaivePool(0), std::invalid_argument); }

SCHEDULED_TEST(NaivePool, SurvivesAFailedStart) {
  expect_failed_start_is_clean(3, [] {
    NaivePool pool(3);
    // A pool may start its threads only when there is work for them.
    for (int job = any_of("jobs", {0, 3}); job > 0; --job) pool.submit([] { pass_time(1h); });
  });
}
