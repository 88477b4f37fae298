// Stage 4: the whole pool, with a gentle way to end (shutdown) and an abrupt one (cancel).
//
// Lesson: lessons/stage4/README.md
// Check:  make check-stage4 ONLY=pool
//
// The rules. S1 and W2 are in exercises/stage3/. G1-G6 in lessons/rules.md apply as well.
//
// P1  Any thread may call `submit`. There is no queue: the call waits until a worker takes the
//     job. Every `ok` gives one result, unless the pool is cancelled. Ids may repeat. S1 and W2
//     hold here too.
// P2  `shutdown` may be called more than once, by several threads together, and from a job. It
//     does not throw and does not wait for jobs. Once any one call has returned, later submits
//     return `closed`, and so do waiting submits whose job no worker has taken. Accepted jobs run
//     to their end without their tokens being stopped, and then `results` closes.
// P3  Once any one call of `cancel` has returned, or the `request_stop` that stopped the parent
//     has, later submits return `cancelled`; but `closed` if a `shutdown` has returned as well,
//     whether before or after. Soon afterwards waiting submits return, running jobs see their
//     token stopped, the workers leave without needing a reader, and `results` closes.
// P4  The destructor cancels the pool and joins its threads.
#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>
#include <stdexcept>
#include <stop_token>
#include <utility>

#include "channel.hpp"
#include "context.hpp"
#include "supervisor.hpp"
#include "todo.hpp"
#include "types.hpp"

namespace workerpool {

template <class In, class Out>
class Pool {
 public:
  Pool([[maybe_unused]] std::size_t workers, [[maybe_unused]] Process<In, Out> process,
       [[maybe_unused]] std::stop_token parent = {}) {
    // TODO (step 3): Put the pool together from the parts that you have built.
    // TODO (step 4): A stop of `parent` cancels the pool.
    // TODO (step 5): Zero workers, or a thread that cannot start: is anything left to do?
    todo("Pool::Pool");
  }

  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  ~Pool() {
    // TODO (step 4): End the work. Jobs may call this pool until their worker has been joined.
  }

  Status submit([[maybe_unused]] Job<In> job) {
    // TODO (step 3): Hand the job to a worker, and say how that went.
    // TODO (step 4): Give up when the pool is cancelled.
    todo("Pool::submit");
  }

  // A channel of capacity 0. You may rely on this: callers only receive from it.
  Channel<Result<Out>>& results() {
    // TODO (step 3): Return the channel that the workers send to.
    todo("Pool::results");
  }

  void shutdown() {
    // TODO (step 3): Take no more jobs. This may not be the first call, or the only one right now.
    todo("Pool::shutdown");
  }

  void cancel() {
    // TODO (step 4): Ask everything to stop. Step 3 passes without this.
    todo("Pool::cancel");
  }

 private:
  // Your members and helpers go here.
};

}  // namespace workerpool
