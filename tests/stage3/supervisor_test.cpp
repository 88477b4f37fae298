#include "stage3/jobs.hpp"
#include "stage3/supervisor_api.hpp"

using namespace api;
using namespace support;
using std::stop_token;

// Step 2: close the results

SCHEDULED_TEST(Supervisor, EveryJobGivesOneResult) {
  Jobs jobs(any_of("capacity", {0, 2}));
  Supervisor supervisor(any_of("workers", {1, 2, 3}), jobs, [](int payload, const stop_token&) {
    if (payload == 1 || payload == 2) throw_number(payload);
    return payload * 10;
  });
  const TestThread sender([&] {
    fill(jobs, 4);
    jobs.close();
  });
  EXPECT_EQ(read_all(supervisor.results()), Numbers({1, 2, 3, 4}));
}

SCHEDULED_TEST(Supervisor, RunsAsManyJobsAsWorkers) {
  const int workers = any_of("workers", {1, 2, 4});
  Jobs jobs(workers + 1);
  fill(jobs, workers + 1);
  jobs.close();
  Gauge running;
  Gate gate;
  Supervisor supervisor(workers, jobs, [&](int payload, const stop_token&) {
    const Gauge::Inside inside(running);
    gate.wait();
    return payload * 10;
  });
  settle();
  EXPECT_EQ(running.now(), workers) << "The workers start with the constructor.";
  gate.open();
  settle();
  EXPECT_EQ(supervisor.results().size(), 0U) << "The results channel has capacity 0.";
  read_all(supervisor.results());
  EXPECT_EQ(running.peak(), workers);
  EXPECT_LE(threads_started(), workers + 1U) << "Only one thread may supervise.";
}

SCHEDULED_TEST(Supervisor, ResultsCloseAfterTheLastWorker) {
  Jobs jobs(2);
  fill(jobs, 2);
  jobs.close();
  Gate gate;
  Supervisor supervisor(any_of("workers", {2, 3}), jobs, [&](int payload, const stop_token&) {
    if (payload == 1) gate.wait();
    return payload * 10;
  });
  auto reading = in_background([&] { return read_all(supervisor.results()); });
  pass_time(kAges);
  EXPECT_FALSE(reading.done()) << "One worker is still busy, so the results stay open.";
  gate.open();
  EXPECT_EQ(reading.get(), Numbers({1, 2}));
}

SCHEDULED_TEST(Supervisor, ResultsCloseWithNoJobsAtAll) {
  Jobs jobs(0);
  jobs.close();
  Supervisor supervisor(any_of("workers", {1, 2, 3}), jobs, times_ten);
  EXPECT_EQ(read_all(supervisor.results()), Numbers());
}

static void expect_every_worker_helps(int workers, int count) {
  Jobs jobs(count);
  fill(jobs, count);
  jobs.close();
  Counter started;
  Supervisor supervisor(workers, jobs, [&](int payload, const stop_token&) {
    started.add();
    // The first job waits until all have started, and the others until every worker has one.
    started.wait_for(payload == 1 ? count : workers);
    return payload * 10;
  });
  EXPECT_EQ(count_all(supervisor.results()), count);
}

SCHEDULED_TEST(Supervisor, KeepsTheRulesAtScale) {
  expect_every_worker_helps(kManyThreads, kManyThreads);
  expect_every_worker_helps(2, kManyJobs);
}

// Step 3: stop and destroy

SCHEDULED_TEST(Supervisor, AStopClosesTheResults) {
  Jobs jobs(2);
  fill(jobs, 2);
  const std::stop_source source;
  const Process process = [](int payload, const stop_token& stop) {
    if (payload == 1) wait_for_stop(stop);
    return payload * 10;
  };
  Supervisor supervisor(3, jobs, process, source.get_token());
  if (maybe("lets the workers wait for ages")) pass_time(kAges);
  source.request_stop();
  settle();
  EXPECT_EQ(read_all(supervisor.results()), Numbers()) << "The workers leave, reader or not.";
  EXPECT_NO_THROW(jobs.close()) << "The supervisor never closes the jobs.";
}

SCHEDULED_TEST(Supervisor, TheCloseShowsWhatEveryJobWrote) {
  Jobs jobs(2);
  fill(jobs, 2);
  const std::stop_source source;
  LastWords words;
  Supervisor supervisor(2, jobs, words.process(), source.get_token());
  settle();
  source.request_stop();
  words.expect_after_close(supervisor.results());
}

SCHEDULED_TEST(Supervisor, AStoppedSupervisorTakesNoJob) {
  Jobs jobs(2);
  fill(jobs, 2);
  {
    Supervisor supervisor(any_of("workers", {1, 2}), jobs, times_ten, stopped_token());
    EXPECT_EQ(read_all(supervisor.results()), Numbers());
  }
  EXPECT_EQ(jobs.size(), 2U);
}

SCHEDULED_TEST(Supervisor, DestructorStopsAndJoins) {
  const int parcels_before = live_parcels();
  {
    Jobs jobs(2);
    fill(jobs, 2);
    const std::stop_source source;
    const stop_token parent = maybe("passes a token") ? source.get_token() : stop_token();
    const bool stops_source = maybe("lets a stop callback stop that token");
    Gauge running;
    {
      std::optional<UnfinishedStop> unfinished;
      Supervisor* own = nullptr;
      const Process process = [&](int payload, const stop_token& stop) {
        const Gauge::Inside inside(running);
        if (payload != 1) return payload * 10;
        // Anybody may stop the caller's token at any time, a job's stop callback too.
        const std::stop_callback callback(stop, [&] {
          if (stops_source) source.request_stop();
        });
        wait_for_stop(stop), pass_time(kAges), own->results().size();
        return payload * 10;
      };
      Supervisor supervisor(3, jobs, process, parent);
      own = &supervisor;  // jobs may still call it during its destruction
      if (maybe("lets the workers fall asleep")) settle();
      if (!stops_source && maybe("begins to stop the token")) unfinished.emplace(source);
    }
    EXPECT_EQ(running.now(), 0);
    EXPECT_EQ(threads_unjoined(), 0U);
    EXPECT_NO_THROW(jobs.close()) << "The supervisor never closes the jobs.";
    source.request_stop();
  }
  EXPECT_EQ(live_parcels() - parcels_before, 0) << "Dropped jobs and results must be destroyed.";
}

SCHEDULED_TEST(Supervisor, DestructionClosesNoResultsEarly) {
  Jobs jobs(1);
  fill(jobs, 1);
  const std::stop_source impatience;
  Supervisor* own = nullptr;
  Supervisor supervisor(1, jobs, [&](int payload, const stop_token& stop) {
    wait_for_stop(stop);
    const TestThread timer([&] { pass_time(1h), impatience.request_stop(); });
    own->results().receive(impatience.get_token());
    EXPECT_TRUE(impatience.stop_requested()) << "The results closed while a job was running.";
    return payload * 10;
  });
  own = &supervisor;
  settle();
}

SCHEDULED_TEST(Supervisor, SupervisorsAreIndependent) {
  Jobs jobs(1);
  const std::stop_source source;
  const Process process = [&](int payload, const stop_token& stop) {
    Jobs inner_jobs(1);
    inner_jobs.send(job(payload + 2));
    {
      Supervisor inner(1, inner_jobs, times_ten, stop);
      EXPECT_EQ(checked_number(inner.results().receive().value()), payload + 2);
    }
    EXPECT_FALSE(stop.stop_requested()) << "Destroying one supervisor must not stop another.";
    return payload * 10;
  };
  Supervisor outer(1, jobs, process, source.get_token());
  fill(jobs, 2);
  jobs.close();
  EXPECT_EQ(read_all(outer.results()), Numbers({1, 2}));
}

SCHEDULED_TEST(Supervisor, AJobMayHaveASupervisorOfItsOwn) {
  const bool is_late = maybe("lets the job wait until its supervisor is being destroyed");
  Jobs jobs(1);
  fill(jobs, 1);
  const Supervisor outer(1, jobs, [&](int payload, const stop_token& stop) {
    if (is_late) wait_for_stop(stop), pass_time(1h);
    expect_every_worker_helps(2, 2);
    return payload * 10;
  });
  settle();
}

SCHEDULED_TEST(Supervisor, TwoMayShareTheirJobs) {
  Jobs jobs(2);
  fill(jobs, any_of("jobs", {1, 2}));
  const Supervisor first(1, jobs, times_ten);
  const Supervisor second(1, jobs, times_ten);
  settle();
}

// Step 4: when a thread cannot start

SCHEDULED_TEST(Supervisor, RejectsZeroWorkers) {
  Jobs jobs(0);
  EXPECT_THROW(Supervisor(0, jobs, times_ten), std::invalid_argument);
  EXPECT_THROW(Supervisor(0, jobs, times_ten, stopped_token()), std::invalid_argument);
}

SCHEDULED_TEST(Supervisor, SurvivesAFailedStart) {
  Jobs jobs(2);
  fill(jobs, any_of("jobs", {0, 2}));
  const bool closed = maybe("closes the jobs");
  if (closed) jobs.close();
  const std::stop_source source;
  const TestThread stopper = maybe_stop_meanwhile(source);
  expect_failed_start_is_clean(
      4, [&] { const Supervisor supervisor(3, jobs, times_ten, source.get_token()); });
  source.request_stop();
  if (!closed) {
    EXPECT_NO_THROW(jobs.close()) << "The supervisor never closes the jobs.";
  }
}
