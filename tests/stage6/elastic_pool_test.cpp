// Steps 1 and 2. The later steps are in removal_test.cpp and reentry_test.cpp.
#include <memory>

#include "stage6/jobs.hpp"

using namespace api;
using namespace support;

// Step 1: add workers and delegate

SCHEDULED_TEST(ElasticPool, JobsRunOnceOldestFirst) {
  Log ran;
  ElasticPool pool(any_of("capacity", {1, 2, 5}));
  const explorer::ThreadIndex caller = explorer::this_thread();
  add(pool, [&](int job) {
    EXPECT_TRUE(explorer::this_thread() != caller) << "Only workers run jobs.";
    ran.add(job);
  });
  if (maybe("lets the worker fall asleep")) pass_time(kAges);
  delegate_all(pool, {1, 2, 3, 4, 5});
  settle();
  EXPECT_EQ(ran.in_order(), Numbers({1, 2, 3, 4, 5}));
}

SCHEDULED_TEST(ElasticPool, DelegateWaitsOnlyWhileTheQueueIsFull) {
  EXPECT_THROW(ElasticPool(0), std::invalid_argument);
  const int capacity = any_of("capacity", {1, 2, 3, 20});
  HeldJobs jobs;
  ElasticPool pool(capacity);
  for (int job = 1; job <= capacity; ++job) EXPECT_EQ(pool.delegate(job), Status::ok);
  Counter accepted;
  const auto delegate = [&] { delegate_all(pool, {9}), accepted.add(); };
  const TestThread first(delegate);
  const TestThread second(delegate);
  pass_time(kAges);
  EXPECT_EQ(accepted.count(), 0) << "The queue is full, workers or none.";
  add(pool, jobs.run());
  pass_time(kAges);
  EXPECT_EQ(accepted.count(), 1) << "A job that a worker has taken frees one place.";
  jobs.gate.open();
  settle();
  EXPECT_EQ(jobs.finished.in_order().size(), capacity + 2U);
}

SCHEDULED_TEST(ElasticPool, ATokenReleasesADelegate) {
  Log ran;
  ElasticPool pool(1);
  EXPECT_EQ(pool.delegate(7, stopped_token()), Status::cancelled);
  const std::stop_source source;
  EXPECT_EQ(pool.delegate(1, source.get_token()), Status::ok);
  auto impatient = in_background([&] { return pool.delegate(8, source.get_token()); });
  auto patient = in_background([&] { return pool.delegate(2); });
  if (maybe("lets both fall asleep")) pass_time(kAges);
  source.request_stop();
  EXPECT_EQ(impatient.get(), Status::cancelled);
  add(pool, record_in(ran));
  EXPECT_EQ(patient.get(), Status::ok);
  settle();
  EXPECT_EQ(pool.delegate(9, source.get_token()), Status::cancelled);
  EXPECT_EQ(ran.in_order(), Numbers({1, 2})) << "A token has no hold on a job once it is queued.";
}

SCHEDULED_TEST(ElasticPool, ACancelledDelegateStrandsNobody) {
  HeldJobs jobs;
  ElasticPool pool(1);
  delegate_all(pool, {1});
  const std::stop_source source;
  auto impatient = in_background([&] { return pool.delegate(2, source.get_token()); });
  auto patient = in_background([&] { return pool.delegate(3); });
  settle();
  const TestThread stopper([&] { request_stop_slowly(source); });
  add(pool, jobs.run());
  settle();
  EXPECT_NE(impatient.get() == Status::ok, patient.done()) << "Exactly one gets the free place.";
  jobs.gate.open();
}

SCHEDULED_TEST(ElasticPool, NoJobWaitsWhileAWorkerIdles) {
  const int early = any_of("workers added first", {0, 1, 2, 3});
  HeldJobs jobs;
  ElasticPool pool(4);
  for (int i = 0; i < early; ++i) add(pool, jobs.run());
  if (maybe("lets the workers fall asleep")) pass_time(kAges);
  delegate_all(pool, {1, 2, 3, 4});
  for (int i = early; i < 3; ++i) add(pool, jobs.run());
  pass_time(kAges);
  EXPECT_EQ(jobs.started.count(), 3);
  jobs.gate.open();
}

SCHEDULED_TEST(ElasticPool, ABurstAfterALullWakesEveryWorker) {
  constexpr int kWorkers = 6;
  Counter started;
  ElasticPool pool(kWorkers);
  for (int i = 0; i < kWorkers; ++i) {
    add(pool, [&](int burst) { started.add(), started.wait_for(burst * kWorkers); });
  }
  for (int burst = 1; burst <= 2; ++burst) {
    pass_time(kAges);
    if (maybe("lets the burst outrun the workers")) explorer::take_head_start();
    delegate_all(pool, Numbers(kWorkers, burst));
    settle();
    EXPECT_EQ(started.count(), burst * kWorkers) << "No job waits while a worker is idle.";
  }
}

SCHEDULED_TEST(ElasticPool, EachWorkerRunsItsOwnFunction) {
  Gate gate;
  Log workers;
  Log counts;
  ElasticPool pool(4);
  const auto add_named = [&](int name) {
    return add(pool, [&, name, jobs_run = 0](int /*job*/) mutable {
      workers.add(name);
      counts.add(name * 10 + ++jobs_run);
      gate.wait();
    });
  };
  auto other = in_background([&] { return add_named(1); });
  const WorkerId id = add_named(2);
  EXPECT_NE(other.get(), id) << "Two workers have the same id.";
  delegate_all(pool, {1, 2, 3, 4});
  settle();
  EXPECT_EQ(workers.sorted(), Numbers({1, 2}));
  gate.open();
  settle();
  EXPECT_EQ(counts.distinct(), 4) << "A worker's function keeps its state from job to job.";
}

SCHEDULED_TEST(ElasticPool, DestructorRunsTheQueueAndJoins) {
  const int parcels_before = live_parcels();
  const int workers = any_of("workers", {1, 2, 0});
  Log ran;
  const std::stop_source source;
  std::optional<TestThread> stopper;
  {
    ElasticPool pool(3);
    for (int i = 0; i < workers; ++i) {
      add(pool, [&, kept = std::make_shared<Payload>(0)](int job) {
        if (job == 1) pass_time(kAges);
        ran.add(job);
      });
    }
    delegate_all(pool, {1, 2});
    pool.delegate(3, source.get_token());
    // The token is none of the pool's business any more.
    stopper.emplace([&, late = maybe("stops the token late")] {
      if (late) pass_time(kAges);
      source.request_stop();
    });
  }
  EXPECT_EQ(ran.sorted(), workers > 0 ? Numbers({1, 2, 3}) : Numbers());
  EXPECT_EQ(threads_unjoined(), 0U);
  EXPECT_EQ(live_parcels() - parcels_before, 0) << "Jobs and functions must be destroyed.";
}

// Step 2: stop

SCHEDULED_TEST(ElasticPool, StopClosesThenDrainsThenReturns) {
  HeldJobs jobs;
  ElasticPool pool(2);
  add(pool, jobs.run());
  delegate_all(pool, {1, 2, 3});
  const std::stop_source unused;
  auto waiting = in_background([&] { return pool.delegate(4); });
  auto waiting_too = in_background([&] { return pool.delegate(5, unused.get_token()); });
  if (maybe("lets both delegates fall asleep")) settle();
  auto stopping = in_background([&] { return pool.stop(); });
  EXPECT_EQ(waiting.get(), Status::closed);
  EXPECT_EQ(waiting_too.get(), Status::closed);
  EXPECT_EQ(pool.delegate(6), Status::closed);
  pass_time(kAges);
  EXPECT_FALSE(stopping.done()) << "A job is still running.";
  jobs.gate.open();
  EXPECT_EQ(stopping.get(), 0U);
  EXPECT_EQ(jobs.finished.in_order(), Numbers({1, 2, 3}));
}

SCHEDULED_TEST(ElasticPool, StoppedStaysStopped) {
  Log ran;
  ElasticPool pool(3);
  delegate_all(pool, {1, 2});
  maybe("calls stop") ? static_cast<void>(pool.stop()) : pool.request_stop();
  EXPECT_FALSE(pool.add_worker(record_in(ran)).has_value());
  EXPECT_EQ(pool.delegate(3), Status::closed);
  EXPECT_EQ(pool.delegate(4, stopped_token()), Status::closed);
  EXPECT_EQ(pool.stop(), 2U) << "With no worker, the queued jobs are dropped.";
  pool.request_stop();
  EXPECT_EQ(pool.stop(), 2U) << "Every call returns the same count.";
  EXPECT_FALSE(pool.add_worker(record_in(ran)).has_value());
  EXPECT_EQ(ran.in_order(), Numbers());
}

SCHEDULED_TEST(ElasticPool, AnAddComesBeforeAStopOrNotAtAll) {
  Log ran;
  ElasticPool pool(1);
  delegate_all(pool, {1});
  auto added = in_background([&] { return pool.add_worker(record_in(ran)).has_value(); });
  const std::size_t dropped = pool.stop();
  const Numbers ran_by_then = ran.in_order();
  EXPECT_EQ(dropped, added.get() ? 0U : 1U) << "A worker that was added runs the queue.";
  EXPECT_EQ(ran_by_then, added.get() ? Numbers({1}) : Numbers());
}

SCHEDULED_TEST(ElasticPool, EveryStopWaitsForTheWorkers) {
  const int workers = any_of("workers", {1, 2, 0});
  Gate gate;
  std::array<int, 2> outputs{};  // plain, so that TSan checks that `stop` makes them safe to read
  ElasticPool pool(2);
  for (int i = 0; i < workers; ++i) add(pool, [&](int job) { gate.wait(), outputs.at(job) = 1; });
  delegate_all(pool, {0, 1});
  const auto stop = [&] {
    EXPECT_EQ(pool.stop(), workers > 0 ? 0U : 2U);
    EXPECT_EQ(outputs[0] + outputs[1], workers > 0 ? 2 : 0) << "This holds after any stop call.";
  };
  const TestThread first(stop);
  const TestThread second(stop);
  const TestThread third(stop);
  if (maybe("lets the stops fall asleep")) pass_time(kAges);
  gate.open();
  stop();
}

SCHEDULED_TEST(ElasticPool, RequestStopClosesWithoutWaiting) {
  HeldJobs jobs;
  ElasticPool pool(2);
  add(pool, jobs.run());
  delegate_all(pool, {1, 2});
  const auto request = [&] {
    pool.request_stop();
    EXPECT_EQ(pool.delegate(3), Status::closed) << "This holds after any request_stop call.";
  };
  const TestThread other([&] { maybe("calls stop") ? static_cast<void>(pool.stop()) : request(); });
  request();
  jobs.gate.open();
  settle();
  EXPECT_EQ(jobs.finished.in_order(), Numbers({1, 2})) << "The queued jobs still run.";
}

SCHEDULED_TEST(ElasticPool, LongQueuesAreCountedAndDrained) {
  constexpr int kJobs = 300;
  ElasticPool unstaffed(kJobs);
  for (int job = 0; job < kJobs; ++job) EXPECT_EQ(unstaffed.delegate(job), Status::ok);
  EXPECT_EQ(unstaffed.stop(), std::size_t{kJobs});
  int ran = 0;
  ElasticPool pool(kJobs);
  add(pool, [&](int job) {
    if (job == 2) pass_time(kAges);
    EXPECT_EQ(job, ran++);
  });
  // The queue grows long after its front has moved on.
  for (int job = 0; job < kJobs; ++job) {
    pool.delegate(job);
    if (job <= 2) settle();
  }
  EXPECT_EQ(pool.stop(), 0U);
  EXPECT_EQ(ran, kJobs);

  // A worker that took several jobs at once would keep them from another.
  for (const bool is_stopping : {false, true}) {
    Gate gate;
    Counter finished;
    ElasticPool shared(kJobs);
    for (int job = 0; job < kJobs; ++job) shared.delegate(job);
    for (int i = 0; i < 2; ++i) {
      add(shared, [&](int job) {
        if (job < 2) gate.wait();
        job == 2 ? finished.wait_for(kJobs - 1) : static_cast<void>(finished.add());
      });
    }
    settle();
    if (is_stopping) shared.request_stop();
    gate.open();
    settle();
    EXPECT_EQ(finished.count(), kJobs - 1) << "No job waits while a worker is idle.";
  }
}
