#include <list>

#include "stage3/jobs.hpp"
#include "stage4/pool_api.hpp"

using namespace api;
using namespace support;
using std::stop_token;

// Step 3: submit and shut down

SCHEDULED_TEST(Pool, EachAcceptedJobGivesOneResult) {
  Pool pool(any_of("workers", {1, 2}), [](int payload, const stop_token&) {
    if (payload == 1 || payload == 2) throw_number(payload);
    return payload * 10;
  });
  const TestThread submitter([&] {
    for (const int number : {1, 2, 3}) EXPECT_EQ(pool.submit(job(number)), Status::ok);
    pool.shutdown();
  });
  EXPECT_EQ(read_all(pool.results()), Numbers({1, 2, 3}));
}

SCHEDULED_TEST(Pool, SubmitWaitsForAWorker) {
  const int workers = any_of("workers", {1, 2, 4});
  Gauge running;
  Gate gate;
  Pool pool(workers, [&](int payload, const stop_token&) {
    const Gauge::Inside inside(running);
    gate.wait();
    return payload * 10;
  });
  pass_time(kAges);
  for (int number = 1; number <= workers; ++number) pool.submit(job(number));
  const TestThread submitter([&] {
    EXPECT_EQ(pool.submit(job(9)), Status::ok);
    pool.shutdown();
  });
  pass_time(kAges);
  EXPECT_EQ(running.now(), workers);
  EXPECT_FALSE(submitter.done()) << "There is no queue: submit waits until a worker is free.";
  gate.open();
  read_all(pool.results());
  EXPECT_EQ(running.peak(), workers);
  EXPECT_LE(threads_started(), workers + 1U) << "Only one thread may supervise.";
}

SCHEDULED_TEST(Pool, ShutdownLetsAcceptedJobsFinish) {
  Gate gate;
  Pool pool(1, [&](int payload, const stop_token& stop) {
    gate.wait();
    EXPECT_FALSE(stop.stop_requested()) << "A shutdown does not cancel accepted jobs.";
    return payload * 10;
  });
  pool.submit(job(1));
  auto waiting = in_background([&] { return pool.submit(job(2)); });
  if (maybe("lets the second submit fall asleep")) settle();
  pool.shutdown();
  EXPECT_EQ(waiting.get(), Status::closed);
  EXPECT_EQ(pool.submit(job(3)), Status::closed);
  pass_time(kAges);
  gate.open();
  if (maybe("is slow to read")) pass_time(kAges);
  EXPECT_EQ(read_all(pool.results()), Numbers({1}));
}

SCHEDULED_TEST(Pool, EveryShutdownReturnsClosed) {
  std::function<void()> shut_down;
  Pool pool(2, [&](int payload, const stop_token&) {
    shut_down();
    return payload * 10;
  });
  shut_down = [&] {
    pool.shutdown();
    EXPECT_EQ(pool.submit(job(2)), Status::closed) << "This holds after any shutdown call.";
  };
  if (maybe("also shuts down from a job")) pool.submit(job(1));
  const TestThread first(shut_down);
  const TestThread second(shut_down);
  read_all(pool.results());
}

SCHEDULED_TEST(Pool, EveryShutdownRefusesWaitingSubmits) {
  Pool pool(1, times_ten);
  pool.submit(job(1));
  auto waiting = in_background([&] { return pool.submit(job(2)); });
  settle();
  const TestThread other([&] { pool.shutdown(); });
  pool.shutdown();
  // Reading frees the worker, which must not take the waiting job any more.
  EXPECT_EQ(read_all(pool.results()), Numbers({1}));
  EXPECT_EQ(waiting.get(), Status::closed);
}

SCHEDULED_TEST(Pool, ABurstAfterALullWakesEveryWorker) {
  constexpr int kWorkers = 4;
  Counter started;
  Pool pool(kWorkers, [&](int payload, const stop_token&) {
    started.wait_for((started.add() + kWorkers - 1) / kWorkers * kWorkers);
    return payload * 10;
  });
  for (int burst = 1; burst <= 2; ++burst) {
    pass_time(kAges);
    std::list<TestThread> submitters;
    for (int number = 1; number <= kWorkers; ++number) {
      submitters.emplace_back([&pool, number] { pool.submit(job(number)); });
    }
    settle();
    EXPECT_EQ(started.count(), burst * kWorkers) << "No submit waits while a worker is free.";
    for (int i = 0; i < kWorkers; ++i) pool.results().receive();
  }
}

SCHEDULED_TEST(Pool, AJobsSubmitWaitsLikeAnyOther) {
  Gate gate;
  Pool* own = nullptr;
  Pool pool(2, [&](int payload, const stop_token&) {
    if (payload == 1) gate.wait();
    if (payload == 2) {
      EXPECT_EQ(own->submit(job(3)), Status::ok);
      own->shutdown();
    }
    return payload * 10;
  });
  own = &pool;
  pool.submit(job(1));
  pool.submit(job(2));
  pass_time(kAges);
  gate.open();
  EXPECT_EQ(read_all(pool.results()), Numbers({1, 2, 3}));
}

static void expect_every_worker_helps(int workers, int count) {
  Counter started;
  Pool pool(workers, [&](int payload, const stop_token&) {
    started.add();
    started.wait_for(workers);
    return payload * 10;
  });
  const TestThread submitter([&] {
    for (int number = 1; number <= count; ++number) pool.submit(job(number));
    pool.shutdown();
  });
  EXPECT_EQ(count_all(pool.results()), count);
}

SCHEDULED_TEST(Pool, KeepsTheRulesAtScale) {
  expect_every_worker_helps(kManyThreads, kManyThreads);
  expect_every_worker_helps(2, kManyJobs);

  Gate gate;
  Pool pool(1, [&](int payload, const stop_token&) { return gate.wait(), payload * 10; });
  pool.submit(job(1));
  {
    std::list<TestThread> crowd;
    for (int i = 0; i < kManyThreads; ++i) {
      crowd.emplace_back([&] { EXPECT_EQ(pool.submit(job(2)), Status::closed); });
    }
    settle();
    pool.shutdown();
  }
  gate.open();
}

// Step 4: cancel and destroy

SCHEDULED_TEST(Pool, AfterACancelNothingIsAccepted) {
  const std::stop_source parent;
  const int way = any_of("the way (1 cancel, 2 parent, 3 parent beforehand)", {1, 2, 3});
  if (way == 3) parent.request_stop();
  Pool pool(2, times_ten, parent.get_token());
  if (maybe("lets the workers fall asleep")) settle();
  if (way == 1) pool.cancel();
  if (way == 2) parent.request_stop();
  EXPECT_EQ(pool.submit(job(1)), Status::cancelled);
  EXPECT_EQ(read_all(pool.results()), Numbers());
  EXPECT_EQ(pool.submit(job(2)), Status::cancelled);
  pool.shutdown();
  EXPECT_EQ(pool.submit(job(3)), Status::closed);
}

SCHEDULED_TEST(Pool, EveryCancelReturnsCancelled) {
  const std::stop_source parent;
  Pool pool(1, times_ten, parent.get_token());
  const auto cancel = [&] {
    pool.cancel();
    EXPECT_EQ(pool.submit(job(1)), Status::cancelled) << "This holds after any cancel call.";
  };
  if (maybe("lets the worker fall asleep")) settle();
  const TestThread first(cancel);
  if (maybe("stops the parent meanwhile")) {
    parent.request_stop();
    EXPECT_EQ(pool.submit(job(2)), Status::cancelled);
  } else {
    cancel();
  }
}

SCHEDULED_TEST(Pool, ACancelReleasesEveryone) {
  const std::stop_source parent;
  const Process process = [](int payload, const stop_token& stop) {
    if (payload == 1) wait_for_stop(stop);
    return payload * 10;
  };
  Pool pool(2, process, parent.get_token());
  pool.submit(job(1));
  pool.submit(job(2));
  auto waiting = in_background([&] { return pool.submit(job(3)); });
  if (maybe("lets everyone fall asleep")) settle();
  if (maybe("shuts down first")) pool.shutdown();
  maybe("stops the parent") ? static_cast<void>(parent.request_stop()) : pool.cancel();
  settle();
  EXPECT_TRUE(waiting.done()) << "A cancel releases a waiting submit.";
  EXPECT_EQ(read_all(pool.results()), Numbers()) << "The workers leave without a reader.";
}

static int any_call() { return any_of("the call (1 cancel, 2 shutdown, 3 submit)", {1, 2, 3}); }

SCHEDULED_TEST(Pool, AStopCallbackMayCallItsPool) {
  const int call = any_call();
  const int way = any_of("the way (1 cancel, 2 parent, 3 destructor)", {1, 2, 3});
  const std::stop_source parent;
  Pool* own = nullptr;
  Gate called;
  const Process process = [&](int payload, const stop_token& stop) {
    const std::stop_callback callback(stop, [&] {
      if (call == 1) own->cancel();
      if (call == 2) own->shutdown();
      if (call == 3) own->submit(job(2));
      called.open();
    });
    called.wait();
    return payload * 10;
  };
  Pool pool(1, process, parent.get_token());
  own = &pool;
  pool.submit(job(1));
  settle();
  if (way == 1) pool.cancel();
  if (way == 2) parent.request_stop();
}

SCHEDULED_TEST(Pool, AStopCallbackMayCallAPool) {
  // Each pool's job has a stop callback that calls its own pool, or the other one.
  const int call = any_call();
  const bool crosswise = maybe("lets each callback call the other pool");
  std::array<Pool*, 2> pools{};
  Gate gate;
  Counter registered;
  const Process process = [&](int payload, const stop_token& stop) {
    Pool& pool = *pools.at(crosswise ? 2 - payload : payload - 1);
    const std::stop_callback callback(stop, [&] {
      call == 1 ? pool.cancel() : pool.shutdown();
      if (call == 3) pool.submit(job(3));
    });
    registered.add();
    gate.wait();
    return payload * 10;
  };
  const std::array<std::stop_source, 2> parents;
  Pool first(1, process, parents[0].get_token());
  Pool second(1, process, parents[1].get_token());
  pools = {&first, &second};
  first.submit(job(1));
  second.submit(job(2));
  registered.wait_for(2);
  {
    const bool by_parents = maybe("stops their parents");
    const TestThread other([&] { by_parents ? request_stop(parents[1], false) : second.cancel(); });
    by_parents ? request_stop(parents[0], false) : first.cancel();
  }
  gate.open();
  for (Pool* pool : pools) read_all(pool->results());
}

SCHEDULED_TEST(Pool, JobsMayShareAnId) {
  Gate gate;
  Log accepted;
  Log started;
  Counter stopped;
  Pool pool(2, [&](int payload, const stop_token& stop) {
    started.add(payload);
    payload == 1 ? gate.wait() : (wait_for_stop(stop), static_cast<void>(stopped.add()));
    return payload * 10;
  });
  const auto submit = [&](int number) {
    if (pool.submit({0, number}) == Status::ok) accepted.add(number);
  };
  submit(1), submit(2);
  const TestThread first([&] { submit(3); });
  const TestThread second([&] { submit(4); });
  settle();
  gate.open();
  pool.results().receive();
  settle();
  EXPECT_EQ(accepted.sorted(), started.sorted()) << "A submit is `ok` once its own job is taken.";
  pool.cancel();
  settle();
  EXPECT_EQ(stopped.count(), 2) << "Every running job's token must stop, whatever its id.";
}

SCHEDULED_TEST(Pool, ACancelReachesAJobsOwnPool) {
  LastWords words;
  Pool outer(1, [&](int payload, const stop_token& stop) {
    Pool inner(2, words.process(), stop);
    inner.submit(job(1));
    inner.submit(job(2));
    wait_for_stop(stop);
    words.expect_after_close(inner.results());
    return payload * 10;
  });
  outer.submit(job(1));
  settle();
  outer.cancel();
}

SCHEDULED_TEST(Pool, DestructorCancelsAndJoins) {
  const int parcels_before = live_parcels();
  const std::stop_source parent;
  Gauge running;
  {
    std::optional<UnfinishedStop> unfinished;
    std::function<void()> call_pool;
    const Process process = [&](int payload, const stop_token& stop) {
      const Gauge::Inside inside(running);
      if (payload == 1) wait_for_stop(stop), pass_time(kAges), call_pool();
      if (payload == 3) call_pool();
      return payload * 10;
    };
    Pool pool(3, process, parent.get_token());
    // Jobs may still call their pool while it is being destroyed.
    call_pool = [&] { pool.results().size(), pool.submit(job(4)), pool.shutdown(), pool.cancel(); };
    for (const int number : {1, 2, 3}) pool.submit(job(number));
    if (maybe("lets the workers fall asleep")) settle();
    if (maybe("begins to stop the parent")) unfinished.emplace(parent);
  }
  EXPECT_EQ(running.now(), 0);
  EXPECT_EQ(threads_unjoined(), 0U);
  EXPECT_EQ(live_parcels() - parcels_before, 0) << "Dropped jobs and results must be destroyed.";
  parent.request_stop();
}

SCHEDULED_TEST(Pool, PoolsAreIndependent) {
  const std::stop_source parent;
  const Process process = [&](int payload, const stop_token& stop) {
    {
      Pool inner(1, times_ten, parent.get_token());
      EXPECT_EQ(inner.submit(job(5)), Status::ok);
      inner.shutdown();
      EXPECT_EQ(read_all(inner.results()), Numbers({5}));
      inner.cancel();
    }
    EXPECT_FALSE(stop.stop_requested()) << "Ending one pool must not affect another.";
    return payload * 10;
  };
  Pool outer(1, process, parent.get_token());
  const TestThread submitter([&] {
    for (const int number : {1, 2}) EXPECT_EQ(outer.submit(job(number)), Status::ok);
    outer.shutdown();
  });
  EXPECT_EQ(read_all(outer.results()), Numbers({1, 2}));
}

// Step 5: when a thread cannot start

SCHEDULED_TEST(Pool, RejectsZeroWorkers) {
  EXPECT_THROW(Pool(0, times_ten), std::invalid_argument);
  EXPECT_THROW(Pool(0, times_ten, stopped_token()), std::invalid_argument);
}

SCHEDULED_TEST(Pool, SurvivesAFailedStart) {
  const std::stop_source parent;
  const TestThread stopper = maybe_stop_meanwhile(parent);
  expect_failed_start_is_clean(4, [&] {
    const Process held = [](int payload, const stop_token& stop) {
      return wait_for_stop(stop), payload;
    };
    Pool pool(3, held, parent.get_token());
    // A pool may start its threads only when there is work for them.
    for (int number = any_of("jobs", {0, 3}); number > 0; --number) pool.submit(job(number));
  });
  parent.request_stop();
}
