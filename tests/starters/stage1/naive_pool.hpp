// Stage 1: a fixed set of threads that share one unbounded queue of jobs.
//
// Lesson: lessons/stage1/README.md
// Check:  make check-stage1 ONLY=naive_pool
//
// The rules. G1-G6 in lessons/rules.md apply as well.
//
// N1  The jobs run on `workers` threads, so no more than `workers` ever run at once. Until
//     destruction begins, that many do run at once whenever enough jobs are queued.
// N2  `submit` never waits, whichever thread calls it, even from inside a job. Every job runs
//     exactly once, and the oldest queued job is the next to be taken.
// N3  `wait_idle` returns when no job is queued and none is running. Several threads may wait in
//     it together, and the pool can still be used afterwards. It may miss an idle moment that is
//     over at once.
// N4  The destructor runs all the queued jobs, and any jobs that these submit, and then joins the
//     threads.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "todo.hpp"

namespace workerpool {

class NaivePool {
 public:
  explicit NaivePool([[maybe_unused]] std::size_t workers) {
    // TODO (step 1): Start the workers. Each one takes a job, runs it and comes back for more.
    // TODO (step 4): Refuse zero workers, and clean up if a thread cannot start.
    todo("NaivePool::NaivePool");
  }

  NaivePool(const NaivePool&) = delete;
  NaivePool& operator=(const NaivePool&) = delete;

  ~NaivePool() {
    // TODO (step 1): Let the workers finish what is queued, and join them.
  }

  // You may rely on this: jobs do not throw.
  void submit([[maybe_unused]] std::function<void()> job) {
    // TODO (step 1): Queue the job, and let a worker know.
    todo("NaivePool::submit");
  }

  // You may rely on this: no job calls it on its own pool.
  void wait_idle() {
    // TODO (step 2): Sleep until the work is done. Step 1 passes without this.
    todo("NaivePool::wait_idle");
  }

 private:
  // Your members and helpers go here.
};

}  // namespace workerpool
