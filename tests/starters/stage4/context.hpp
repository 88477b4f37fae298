// Stage 4: a stop token with a parent, an optional time-out and a cause.
//
// Lesson: lessons/stage4/README.md
// Check:  make check-stage4 ONLY=context
//
// The rules. G1-G6 in lessons/rules.md apply as well.
//
// X1  Four things stop the token: `cancel`, a stop of the parent, the time-out and destruction. If
//     the parent has already stopped, or the time-out is zero or less, the token has stopped by
//     the time the constructor returns. When both are so, the parent counts first.
// X2  `cause` is `none` until one of the four begins, and may be set just before the token stops.
//     The first cause is kept; a parent's stop and destruction count as `cancelled`. Anyone who
//     sees that the token has stopped, even a stop callback, also sees a cause.
// X3  `cancel` may be called more than once, from any thread and from a stop callback. By the time
//     any of those calls returns, the token has stopped.
// X4  The time-out never fires early, and one that lies beyond the clock's range never fires at
//     all. Only a time-out may cost a thread. The destructor wakes that thread and joins it, and
//     does not wait for the deadline.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <utility>

#include "todo.hpp"
#include "types.hpp"

namespace workerpool {

class Context {
 public:
  explicit Context([[maybe_unused]] std::stop_token parent = {}) {
    // TODO (step 1): When the parent stops, this context stops too.
    todo("Context::Context");
  }

  Context([[maybe_unused]] std::stop_token parent,
          [[maybe_unused]] std::chrono::steady_clock::duration timeout) {
    // TODO (step 2): The same, and stop when the time is up. Step 1 passes without this.
    todo("Context::Context with a time-out");
  }

  // A context is neither copied nor moved.
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  ~Context() {
    // TODO (step 1): Copies of the token may live on. What should they see?
    // TODO (step 2): Leave no thread behind, however far off the deadline is.
  }

  void cancel() {
    // TODO (step 1): Stop the token, and remember why.
    todo("Context::cancel");
  }

  std::stop_token token() const {
    // TODO (step 1): Return this context's own token.
    todo("Context::token");
  }

  Cause cause() const {
    // TODO (step 1): Say why the token stopped. Any thread may ask, at any time.
    todo("Context::cause");
  }

 private:
  // Your members and helpers go here.
};

}  // namespace workerpool
