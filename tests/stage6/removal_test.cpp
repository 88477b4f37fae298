// Step 3: remove workers
#include <set>

#include "stage6/jobs.hpp"

using namespace api;
using namespace support;

namespace {

// Adds one to `ended` when the calling thread ends.
void report_thread_end(Counter& ended) {
  struct Report {
    ~Report() { ended->add(); }
    Counter* ended;
  };
  thread_local const Report report{&ended};
}

}  // namespace

SCHEDULED_TEST(ElasticPool, ARemovedWorkerFinishesItsJobAndEnds) {
  HeldJobs jobs;
  Counter ended;
  Log ran_later;
  int output = 0;  // plain, so that TSan checks that `stop` makes it safe to read
  ElasticPool pool(2);
  const WorkerId id =
      add(pool, [&](int job) { report_thread_end(ended), jobs.run()(job), output = job; });
  delegate_all(pool, {1, 2});
  jobs.started.wait_for(1);
  EXPECT_TRUE(pool.remove_worker(id));
  EXPECT_FALSE(pool.remove_worker(id)) << "It is removed already, though its job still runs.";
  jobs.gate.open();
  pass_time(kAges);
  EXPECT_EQ(jobs.finished.in_order(), Numbers({1}));
  EXPECT_EQ(ended.count(), 1) << "A removed worker's thread ends without waiting for stop.";
  delegate_all(pool, {3});
  add(pool, record_in(ran_later));
  EXPECT_EQ(pool.stop(), 0U) << "A pool without workers is paused, and keeps its queue.";
  EXPECT_EQ(ran_later.in_order(), Numbers({2, 3}));
  EXPECT_EQ(output, 1);
}

SCHEDULED_TEST(ElasticPool, AnIdleRemovedWorkerTakesNoJob) {
  Gate gate;
  Counter ended;
  Log ran;
  ElasticPool pool(2);
  const WorkerId id = add(pool, [&](int job) {
    EXPECT_LE(job, 2) << "This job was delegated after the worker had been removed.";
    report_thread_end(ended);
    gate.wait();
  });
  add(pool, [&](int job) { gate.wait(), ran.add(job); });
  delegate_all(pool, {1, 2});
  settle();
  gate.open();
  if (maybe("lets the workers fall asleep")) settle();
  EXPECT_TRUE(pool.remove_worker(id));
  const bool delegates = maybe("delegates at once");
  if (delegates) delegate_all(pool, {3});
  settle();
  EXPECT_EQ(ended.count(), 1) << "A sleeping worker must be woken to leave.";
  EXPECT_EQ(ran.distinct(), delegates ? 2 : 1);
}

SCHEDULED_TEST(ElasticPool, ARemovalStrandsNoJob) {
  Log ran;
  ElasticPool pool(1);
  const WorkerId id = add(pool, record_in(ran));
  add(pool, record_in(ran));
  settle();
  const TestThread remover([&] { EXPECT_TRUE(pool.remove_worker(id)); });
  delegate_all(pool, {1});
  settle();
  EXPECT_EQ(ran.in_order(), Numbers({1})) << "The other worker is idle.";
}

SCHEDULED_TEST(ElasticPool, OnlyALiveIdIsRemovedAndOnlyOnce) {
  ElasticPool pool(1);
  EXPECT_FALSE(pool.remove_worker(0));
  const WorkerId id = add(pool, do_nothing);
  for (const WorkerId unknown : {id + 1, id - 1, id + (WorkerId{1} << 32), ~id}) {
    EXPECT_FALSE(pool.remove_worker(unknown)) << "No worker has this id.";
  }
  auto other = in_background([&] { return pool.remove_worker(id); });
  const bool removed = pool.remove_worker(id);
  EXPECT_NE(removed, other.get()) << "Exactly one of two removals returns true.";
  if (maybe("lets the worker leave")) settle();
  Log ran;
  const WorkerId next = add(pool, record_in(ran));
  EXPECT_NE(next, id) << "Ids are never reused.";
  EXPECT_FALSE(pool.remove_worker(id));
  delegate_all(pool, {1});
  settle();
  EXPECT_EQ(ran.in_order(), Numbers({1})) << "A refused removal must change nothing.";
  EXPECT_TRUE(pool.remove_worker(next));
}

SCHEDULED_TEST(ElasticPool, ManyWorkersComeAndGo) {
  constexpr int kWorkers = 70;
  Gate gate;
  Counter started;
  std::set<WorkerId> ids;
  ElasticPool pool(1);
  for (int i = 0; i < kWorkers; ++i) {
    ids.insert(add(pool, [&](int /*job*/) { started.add(), gate.wait(); }));
  }
  settle();
  for (int i = 0; i < kWorkers; ++i) delegate_all(pool, {i});
  settle();
  EXPECT_EQ(started.count(), kWorkers);
  delegate_all(pool, {kWorkers});
  for (const WorkerId id : ids) EXPECT_TRUE(pool.remove_worker(id));
  // This one takes the queued job, and must not wait for the removed ones' jobs.
  const WorkerId passing = add(pool, do_nothing);
  settle();
  pool.remove_worker(passing);
  delegate_all(pool, {kWorkers + 1});
  gate.open();
  settle();
  EXPECT_EQ(started.count(), kWorkers) << "A removed worker takes no further job.";
  ids.insert({passing, add(pool, do_nothing)});
  EXPECT_EQ(ids.size(), kWorkers + 2U) << "Ids are never reused.";
  EXPECT_EQ(pool.stop(), 0U);
}

SCHEDULED_TEST(ElasticPool, IdsOutliveTheirWorkers) {
  explorer::reuse_deleted_memory();
  HeldJobs jobs;
  ElasticPool pool(1);
  std::set<WorkerId> ids{add(pool, jobs.run())};
  delegate_all(pool, {1});
  settle();
  for (int i = 0; i < 270; ++i) {
    const WorkerId id = add(pool, do_nothing);
    EXPECT_TRUE(ids.insert(id).second) << "Ids are never reused.";
    pool.remove_worker(id);
    settle();
  }
  delegate_all(pool, {2});
  jobs.gate.open();
  settle();
  EXPECT_EQ(jobs.finished.in_order(), Numbers({1, 2})) << "The first worker is still there.";
}

SCHEDULED_TEST(ElasticPool, StopWaitsForRemovedWorkersAndCountsTheRest) {
  HeldJobs jobs;
  int output = 0;
  ElasticPool pool(2);
  const WorkerId id = add(pool, [&](int job) { jobs.run()(job), output = job; });
  delegate_all(pool, {1, 2, 3});
  jobs.started.wait_for(1);
  const bool during_stop = maybe("removes the worker during stop, not before");
  if (!during_stop) pool.remove_worker(id);
  auto first = in_background([&] { return pool.stop(); });
  auto second = in_background([&] { return pool.stop(); });
  if (maybe("lets the stops fall asleep")) settle();
  if (during_stop) pool.remove_worker(id);
  pass_time(kAges);
  EXPECT_FALSE(first.done() || second.done()) << "The removed worker is still in its job.";
  jobs.gate.open();
  EXPECT_EQ(first.get(), 2U);
  EXPECT_EQ(second.get(), 2U);
  EXPECT_EQ(output, 1);
}

SCHEDULED_TEST(ElasticPool, AJobMayReplaceItsOwnWorker) {
  Log ran_first;
  Log ran_later;
  WorkerId id = 0;
  ElasticPool pool(3);
  id = add(pool, [&](int job) {
    EXPECT_TRUE(pool.remove_worker(id));
    add(pool, record_in(ran_later));
    ran_first.add(job);
  });
  delegate_all(pool, {1, 2, 3});
  settle();
  EXPECT_EQ(ran_first.in_order(), Numbers({1}));
  EXPECT_EQ(ran_later.in_order(), Numbers({2, 3}));
}
