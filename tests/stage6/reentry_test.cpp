// Steps 4 and 5: jobs that call their pool or throw, and threads that cannot start.
#include <list>
#include <set>

#include "stage6/jobs.hpp"
#include "stage6/terminations.hpp"

using namespace api;
using namespace support;

// Step 4: jobs that stop or throw

SCHEDULED_TEST(ElasticPool, StopFromAJobThrowsAndChangesNothing) {
  Counter refusals;
  Gate gate;
  ElasticPool pool(2);
  // Queued first, so that the job can start before add_worker has returned.
  delegate_all(pool, {1});
  const WorkerId id = add(pool, [&](int /*job*/) {
    EXPECT_TRUE(stop_is_refused(pool));
    refusals.add();
    gate.wait();
    EXPECT_TRUE(stop_is_refused(pool)) << "It is still one of this pool's jobs.";
  });
  refusals.wait_for(1);
  add(pool, do_nothing);
  delegate_all(pool, {2});
  settle();
  if (maybe("removes the job's worker")) pool.remove_worker(id);
  const TestThread stopper([&] {
    if (maybe("stops the pool from outside")) EXPECT_EQ(pool.stop(), 0U);
  });
  if (maybe("lets everything come to rest")) settle();
  gate.open();
}

SCHEDULED_TEST(ElasticPool, AThreadWithAnOldWorkersIdMayStop) {
  ElasticPool pool(1);
  const WorkerId id = add(pool, do_nothing);
  delegate_all(pool, {1});
  settle();
  // Some pools join a removed worker at once, some at a later call, and some in stop.
  pool.remove_worker(id);
  settle();
  const WorkerId next = add(pool, do_nothing);
  if (maybe("removes the second worker too")) pool.remove_worker(next);
  maybe("stops first") ? static_cast<void>(pool.stop()) : settle();
  const auto stop = [&] { EXPECT_FALSE(stop_is_refused(pool)) << "This is no job's thread."; };
  const TestThread first(stop);
  const TestThread second(stop);
}

// It may get the id of the idle worker, which the first stop has joined.
SCHEDULED_TEST(ElasticPool, AThreadThatStartsDuringAStopMayStop) {
  HeldJobs jobs;
  ElasticPool pool(1);
  add(pool, jobs.run());
  add(pool, jobs.run());
  delegate_all(pool, {1});
  settle();
  const auto stop = [&] { EXPECT_FALSE(stop_is_refused(pool)) << "This is no job's thread."; };
  const TestThread first(stop);
  settle();
  const TestThread second(stop);
  settle();
  jobs.gate.open();
}

SCHEDULED_TEST(ElasticPool, AJobsDelegateWaitsLikeAnyOther) {
  Counter accepted;
  ElasticPool pool(1);
  add(pool, [&](int job) {
    if (job == 1) delegate_all(pool, {2, 3}), accepted.add();
  });
  delegate_all(pool, {1});
  pass_time(kAges);
  EXPECT_EQ(accepted.count(), 0) << "The queue is full.";
  add(pool, do_nothing);
  settle();
  EXPECT_EQ(accepted.count(), 1);
}

SCHEDULED_TEST(ElasticPool, JobsMayCallThePoolDuringDestruction) {
  const bool from_handler = maybe("calls from the handler");
  std::function<void()> call_pool;
  Log ran;
  {
    ElasticPool pool(2, [&](const std::exception_ptr&) { call_pool(); });
    const WorkerId id = add(pool, [&](int job) {
      ran.add(job);
      from_handler ? throw_number(job) : call_pool();
    });
    call_pool = [&, id] {
      pass_time(kAges);
      EXPECT_EQ(pool.delegate(3), Status::closed);
      EXPECT_FALSE(pool.add_worker(do_nothing).has_value());
      EXPECT_TRUE(stop_is_refused(pool));
      pool.request_stop();
      pool.remove_worker(id);
    };
    delegate_all(pool, {1, 2});
  }
  EXPECT_EQ(ran.in_order(), Numbers({1}));
}

SCHEDULED_TEST(ElasticPool, AStopCallbackMayCallThePool) {
  ElasticPool pool(1);
  delegate_all(pool, {1});
  const std::stop_source source;
  auto waiting = in_background([&] { return pool.delegate(2, source.get_token()); });
  if (maybe("lets the delegate fall asleep")) settle();
  const std::stop_callback callback(source.get_token(), [&] {
    EXPECT_EQ(pool.delegate(3, source.get_token()), Status::cancelled);
    TestThread([&] { pool.request_stop(); }).join();
    EXPECT_EQ(pool.stop(), 1U);
  });
  source.request_stop();
  EXPECT_NE(waiting.get(), Status::ok);
}

SCHEDULED_TEST(ElasticPool, ErrorsGoToTheHandler) {
  Log errors;
  Log ran;
  ElasticPool pool(2, [&](const std::exception_ptr& error) { errors.add(number_thrown(error)); });
  add(pool, [&](int job) {
    ran.add(job);
    if (job <= 4) throw_number(job);
    if (job == 5) pool.stop();  // its refusal is an error like any other, and has no number
  });
  delegate_all(pool, {1, 2, 3, 4, 5, 6});
  EXPECT_EQ(pool.stop(), 0U) << "A job that threw has run; it was not dropped.";
  EXPECT_EQ(errors.in_order(), Numbers({1, 2, 3, 4, -1}));
  EXPECT_EQ(ran.in_order(), Numbers({1, 2, 3, 4, 5, 6}));
}

SCHEDULED_TEST(ElasticPool, TheHandlerIsPartOfTheJob) {
  HeldJobs handlers;
  Log ran;
  ElasticPool pool(2, [&](const std::exception_ptr& error) {
    EXPECT_TRUE(stop_is_refused(pool));
    EXPECT_EQ(pool.delegate(number_thrown(error) + 10), Status::ok);
    handlers.run()(number_thrown(error));
  });
  Gate both_running;
  const Run run = [&](int job) {
    job < 10 ? (both_running.wait(), throw_number(job)) : ran.add(job);
  };
  add(pool, run);
  add(pool, run);
  delegate_all(pool, {1, 2});
  settle();
  both_running.open();
  settle();
  EXPECT_EQ(handlers.started.count(), 2) << "A slow handler holds up only its own worker.";
  EXPECT_EQ(ran.sorted(), Numbers()) << "A worker is busy until its handler has returned.";
  auto stopping = in_background([&] { return pool.stop(); });
  pass_time(kAges);
  EXPECT_FALSE(stopping.done()) << "The handlers are still running.";
  handlers.gate.open();
  EXPECT_EQ(stopping.get(), 0U);
  EXPECT_EQ(ran.sorted(), Numbers({11, 12}));
}

SCHEDULED_TEST(ElasticPool, WithNoHandlerAnErrorTerminates) {
  enum class Moment { running, removed, stopping, destroyed };
  const std::array errors{
      std::make_exception_ptr(std::runtime_error("a job failed")),
      std::make_exception_ptr(workerpool::Cancelled()), std::make_exception_ptr(std::bad_alloc()),
      std::make_exception_ptr(std::system_error(EDEADLK, std::generic_category())),
      std::make_exception_ptr(Oddity{})};
  hold_terminating_threads();
  // A terminating thread never comes back, so each case has a pool, and no destructor returns.
  std::list<HeldJobs> held;
  std::list<TestThread> destroyers;
  for (const Moment moment :
       {Moment::running, Moment::removed, Moment::stopping, Moment::destroyed}) {
    for (const std::exception_ptr& error : errors) {
      HeldJobs& jobs = held.emplace_back();
      // Both ways of giving no handler.
      ElasticPool& pool =
          *(moment == Moment::removed ? new ElasticPool(1, nullptr) : new ElasticPool(1));
      const WorkerId id =
          add(pool, [&](int job) { jobs.run()(job), std::rethrow_exception(error); });
      delegate_all(pool, {1});
      jobs.started.wait_for(1);
      if (moment == Moment::removed) pool.remove_worker(id);
      if (moment == Moment::stopping) pool.request_stop();
      if (moment == Moment::destroyed) destroyers.emplace_back([&pool] { delete &pool; }), settle();
      const int before = terminations();
      jobs.gate.open();
      settle();
      EXPECT_EQ(terminations() - before, 1) << "A job threw, and there is no handler.";
    }
  }
  explorer::pass();  // held threads can never be joined
}

SCHEDULED_TEST(ElasticPool, PoolsAreIndependent) {
  Log errors;
  Log ran;
  ElasticPool outer(2, [&](const std::exception_ptr& error) { errors.add(number_thrown(error)); });
  add(outer, [&](int job) {
    if (job != 1) return ran.add(job);
    {
      ElasticPool inner(1, [&](const std::exception_ptr&) { delegate_all(outer, {2}); });
      add(inner, throw_number);
      delegate_all(inner, {5});
      if (maybe("stops the inner pool before destroying it")) {
        EXPECT_FALSE(stop_is_refused(inner)) << "A job may stop another pool.";
      }
    }
    EXPECT_TRUE(stop_is_refused(outer)) << "Using another pool does not end this job.";
    throw_number(job);
  });
  delegate_all(outer, {1});
  settle();
  ElasticPool other(1);
  add(other, [&](int /*job*/) { EXPECT_EQ(outer.stop(), 0U); });
  delegate_all(other, {1});
  other.stop();
  EXPECT_EQ(errors.in_order(), Numbers({1}));
  EXPECT_EQ(ran.in_order(), Numbers({2}));
}

// Step 5: when a thread cannot start

SCHEDULED_TEST(ElasticPool, AFailedStartReachesTheCaller) {
  expect_failed_start_is_clean(3, [] {
    ElasticPool pool(1);
    add(pool, do_nothing);
    add(pool, do_nothing);
  });
}

SCHEDULED_TEST(ElasticPool, AFailedAddLeavesThePoolUsable) {
  Log ran;
  ElasticPool pool(2);
  const WorkerId first = add(pool, record_in(ran));
  const bool first_stays = maybe("keeps the first worker");
  if (!first_stays) pool.remove_worker(first);
  explorer::fail_thread_start(0, true);
  try {
    pool.remove_worker(add(pool, do_nothing));  // reached only if workers start lazily
  } catch (const std::system_error&) {
    explorer::note("add_worker throws");
  }
  explorer::restore_thread_starts();
  delegate_all(pool, {1, 2});
  const bool adds_again = maybe("adds a worker again");
  if (adds_again) EXPECT_NE(add(pool, record_in(ran)), first);
  settle();
  const bool has_worker = first_stays || adds_again;
  EXPECT_EQ(ran.sorted(), has_worker ? Numbers({1, 2}) : Numbers());
  EXPECT_EQ(pool.stop(), has_worker ? 0U : 2U);
}

// It gives an id only if workers start lazily, or on another thread.
static std::optional<WorkerId> add_that_fails(ElasticPool& pool) {
  explorer::fail_own_thread_starts(true);
  try {
    return pool.add_worker(do_nothing);
  } catch (const std::system_error&) {
    explorer::note("add_worker throws");
    return std::nullopt;
  }
}

SCHEDULED_TEST(ElasticPool, AFailedAddDoesNotHoldUpAStop) {
  ElasticPool pool(1);
  const TestThread adder([&] { add_that_fails(pool); });
  EXPECT_EQ(pool.stop(), 0U);
}

SCHEDULED_TEST(ElasticPool, AFailedAddLeavesNoId) {
  ElasticPool pool(1);
  std::set<WorkerId> ids{add(pool, do_nothing)};
  auto failing = in_background([&] { return add_that_fails(pool); });
  EXPECT_TRUE(ids.insert(add(pool, do_nothing)).second) << "Two workers have the same id.";
  if (failing.get()) ids.insert(*failing.get());
  EXPECT_TRUE(ids.insert(add(pool, do_nothing)).second) << "Two workers have the same id.";
  for (const WorkerId id : ids) {
    for (const WorkerId near : {id - 1, id + 1}) {
      if (!ids.contains(near)) EXPECT_FALSE(pool.remove_worker(near)) << "No worker has this id.";
    }
  }
}
