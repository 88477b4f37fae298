#include "stage3/jobs.hpp"

using namespace api;
using namespace support;
using std::stop_token;

SCHEDULED_TEST(Worker, SendsOneResultAJob) {
  Jobs jobs(3);
  Results results(4);
  fill(jobs, 3);
  jobs.close();
  worker(jobs, results, times_ten);
  EXPECT_EQ(results.size(), 3U);
  for (const int number : {1, 2, 3}) EXPECT_EQ(checked_number(*results.receive()), number);
  EXPECT_NO_THROW(results.close()) << "A worker closes no channel.";
}

SCHEDULED_TEST(Worker, WaitsForJobsAndReaders) {
  Jobs jobs(any_of("capacity", {0, 1}));
  Results results(0);
  const std::stop_source source;
  const TestThread working([&] { worker(jobs, results, times_ten, source.get_token()); });
  pass_time(kAges);
  EXPECT_FALSE(working.done()) << "An empty channel is not a closed one.";
  jobs.send(job(1));
  pass_time(kAges);
  jobs.close();
  EXPECT_EQ(checked_number(*results.receive()), 1);
}

SCHEDULED_TEST(Worker, ErrorsBecomeResults) {
  Jobs jobs(5);
  Results results(5);
  fill(jobs, 5);
  jobs.close();
  worker(jobs, results, [](int payload, const stop_token&) {
    if (payload == 2 || payload == 3) throw_number(payload);
    if (payload == 4) throw workerpool::Cancelled();
    return payload * 10;
  });
  EXPECT_EQ(results.size(), 5U) << "The worker goes on, whatever a job throws.";
  for (const int number : {1, 2, 3}) EXPECT_EQ(checked_number(*results.receive()), number);
  EXPECT_THROW(std::rethrow_exception(results.receive()->error), workerpool::Cancelled);
  EXPECT_EQ(checked_number(*results.receive()), 5);
}

SCHEDULED_TEST(Worker, GoesOnThroughManyJobs) {
  Jobs jobs(kManyJobs);
  Results results(kManyJobs);
  fill(jobs, kManyJobs);
  jobs.close();
  worker(jobs, results, [](int payload, const stop_token&) {
    if (payload <= kManyJobs / 2) throw_number(payload);
    return payload * 10;
  });
  results.close();
  EXPECT_EQ(count_all(std::move(results)), kManyJobs);
}

SCHEDULED_TEST(Worker, AStoppedWorkerTakesNoJob) {
  Jobs jobs(2);
  Results results(2);
  fill(jobs, 2);
  if (maybe("closes the jobs")) jobs.close();
  worker(jobs, results, times_ten, stopped_token());
  EXPECT_EQ(jobs.size(), 2U);
  EXPECT_EQ(results.size(), 0U);
}

SCHEDULED_TEST(Worker, AStopReleasesTheWorker) {
  enum Waiting { for_a_job, in_process, for_a_reader, with_an_error };
  const auto waiting = static_cast<Waiting>(explorer::draw(4));
  Jobs jobs(1);
  Results results(0);
  const std::stop_source source;
  if (waiting != for_a_job) jobs.send(job(1));
  const Process process = [&](int payload, const stop_token& stop) {
    if (waiting == in_process) wait_for_stop(stop);
    if (waiting == with_an_error) throw_number(payload);
    return payload;
  };
  TestThread working([&] { worker(jobs, results, process, source.get_token()); });
  if (maybe("lets the worker fall asleep")) settle();
  source.request_stop();
  working.join();
  EXPECT_NO_THROW(jobs.close()) << "A worker closes no channel.";
  EXPECT_NO_THROW(results.close()) << "A worker closes no channel.";
}

SCHEDULED_TEST(Worker, AStopReleasesWorkersThatShareABuffer) {
  Jobs jobs(7);
  Results results(any_of("capacity", {1, 2}));
  fill(jobs, 7);
  const std::stop_source source;
  const auto work = [&] { worker(jobs, results, times_ten, source.get_token()); };
  const TestThread first(work);
  const TestThread second(work);
  for (int left = any_of("results read", {1, 2, 3}); left > 0; --left) {
    checked_number(*results.receive());
  }
  settle();
  source.request_stop();
}

SCHEDULED_TEST(Worker, WorkersAreIndependent) {
  Jobs jobs(2);
  Results results(2);
  fill(jobs, 2);
  jobs.close();
  // The same thread serves again after a stop.
  worker(jobs, results, times_ten, stopped_token());
  worker(jobs, results, [](int payload, const stop_token&) {
    Jobs inner_jobs(1);
    Results inner_results(1);
    inner_jobs.send(job(payload + 2));
    inner_jobs.close();
    worker(inner_jobs, inner_results, times_ten);
    EXPECT_EQ(checked_number(*inner_results.receive()), payload + 2);
    return payload * 10;
  });
  results.close();
  EXPECT_EQ(read_all(std::move(results)), Numbers({1, 2}));
}
