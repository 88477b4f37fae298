// Stage 6: a pool whose workers come and go, and whose stop accounts for every job.
//
// Lesson: lessons/stage6/README.md
// Check:  make check-stage6
//
// The rules. C1-C3 and C6 are in exercises/stage2/. G1-G6 in lessons/rules.md apply as well.
//
// E1  `delegate` queues a job as a channel's `send` does (C1-C3, C6), whether or not there are
//     workers. Every `ok` job either runs once or is counted as dropped. No job waits while a
//     worker is idle. A capacity of 0 is `std::invalid_argument`.
// E2  Each worker runs its own `run`. No id is ever used twice. Once stopping has begun,
//     `add_worker` returns `nullopt`.
// E3  `remove_worker` does not wait. The worker finishes the job that it has taken or been handed,
//     takes no other, and its thread ends; it may be joined later. (By C6, a bare `receive(token)`
//     is not enough for this.) The answer is false for an unknown or removed id; once stopping has
//     begun, either answer will do, but the worker is still removed. A job may call it, for its own
//     worker too, and so may anyone during `stop`.
// E4  `stop` does three things, in order. Waiting and later delegates return `closed`. The workers
//     run every queued job; if no worker is left, the rest are dropped. It returns the number
//     dropped, when every worker has exited, removed ones too. The destructor does the same.
// E5  `stop` may be called again, and by several threads together. Every call returns only after
//     the workers have exited, and all return the same count.
// E6  Called from one of this pool's own jobs, `stop` changes nothing and throws
//     `std::system_error` with `std::errc::resource_deadlock_would_occur`. `request_stop` begins
//     stopping without waiting, from anywhere. Once any call of it has returned, delegates return
//     `closed`.
// E7  Whatever a job throws goes to `on_error`, and the worker goes on. The handler counts as part
//     of the job: it may call the pool, and may run on several workers at once. You may rely on it
//     not to throw. With no handler, the result is `std::terminate`, as with `std::thread`.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <system_error>
#include <thread>
#include <utility>

#include "todo.hpp"
#include "types.hpp"

namespace workerpool {

template <class T>
class ElasticPool {
 public:
  explicit ElasticPool(
      [[maybe_unused]] std::size_t capacity,
      // NOLINTNEXTLINE(performance-unnecessary-value-param): it is there to be moved from
      [[maybe_unused]] std::function<void(std::exception_ptr)> on_error = nullptr) {
    // TODO (step 1): Start with an empty queue and no workers.
    // TODO (step 4): Keep `on_error` for what the jobs throw.
    todo("ElasticPool::ElasticPool");
  }

  ElasticPool(const ElasticPool&) = delete;
  ElasticPool& operator=(const ElasticPool&) = delete;

  ~ElasticPool() {
    // TODO (step 1): Let the workers run what is queued, and join them.
    // TODO (step 2): That is what `stop` does. Write it once.
  }

  std::optional<WorkerId> add_worker([[maybe_unused]] std::function<void(T)> run) {
    // TODO (step 1): Start a worker that passes queued jobs to `run`.
    // TODO (step 2): Refuse once stopping has begun.
    // TODO (step 5): If the thread cannot start, leave no trace of the worker.
    todo("ElasticPool::add_worker");
  }

  bool remove_worker([[maybe_unused]] WorkerId id) {
    // TODO (step 3): Tell that worker to leave, and do not wait for it.
    todo("ElasticPool::remove_worker");
  }

  Status delegate([[maybe_unused]] T job, [[maybe_unused]] std::stop_token stop = {}) {
    // TODO (step 1): Queue the job. While the queue is full, wait for room or for the token.
    todo("ElasticPool::delegate");
  }

  void request_stop() {
    // TODO (step 2): Take no more jobs or workers.
    todo("ElasticPool::request_stop");
  }

  std::size_t stop() {
    // TODO (step 2): Close, drain, wait. This may not be the first call, or the only one right now.
    // TODO (step 4): Refuse a call from one of this pool's own jobs.
    todo("ElasticPool::stop");
  }

 private:
  // Your members and helpers go here.
};

}  // namespace workerpool
