// Stage 3: runs the workers, and closes their results when the last one has left.
//
// Lesson: lessons/stage3/README.md
// Check:  make check-stage3 ONLY=supervisor
//
// The rules. W1-W3 are in worker.hpp. G1-G6 in lessons/rules.md apply as well.
//
// S1  `workers` jobs run at once, and never more. The workers keep W1-W3 from construction on.
//     You may start one more thread, to supervise them, but it carries no job and no result. You
//     may rely on `jobs` outliving the supervisor.
// S2  `results` closes without being asked, exactly once, and not before every worker is done with
//     `process` and with both channels. Unless there is a stop, every job gives one result.
// S3  After `stop` the workers leave, whether or not anyone is reading, and `results` closes.
// S4  The destructor stops the token that `process` sees and joins the threads, even if `jobs` is
//     still open or results are unread. It never closes `jobs`.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <mutex>
#include <stdexcept>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "channel.hpp"
#include "todo.hpp"
#include "types.hpp"
#include "worker.hpp"

namespace workerpool {

template <class In, class Out>
class Supervisor {
 public:
  Supervisor([[maybe_unused]] std::size_t workers, [[maybe_unused]] Channel<Job<In>>& jobs,
             [[maybe_unused]] Process<In, Out> process,
             [[maybe_unused]] std::stop_token stop = {}) {
    // TODO (step 2): Start the workers, and see to it that the results close after the last one.
    // TODO (step 3): Both `stop` and the destructor must be able to stop them.
    // TODO (step 4): Refuse zero workers, and clean up if a thread cannot start.
    todo("Supervisor::Supervisor");
  }

  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  ~Supervisor() {
    // TODO (step 2): Make sure that every thread is joined, and only once.
    // TODO (step 3): The workers may still be busy or waiting. Tell them to leave first.
  }

  // A channel of capacity 0. You may rely on this: callers only receive from it.
  Channel<Result<Out>>& results() {
    // TODO (step 2): Return the channel that the workers send to.
    todo("Supervisor::results");
  }

 private:
  // Your members and helpers go here.
};

}  // namespace workerpool
