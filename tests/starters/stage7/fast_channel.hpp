// Stage 7, the challenge: your channel again, several times as fast.
//
// Lesson: lessons/stage7/README.md
// Check:  make check-stage7 ONLY=fast_channel
// Time:   make bench-stage7 ONLY=fast_channel
//
// The rules. C1-C6 in exercises/stage2/channel.hpp and G1-G6 in lessons/rules.md apply, at every
// capacity. Keeping them earns no points here, but breaking one loses them all.
//
// The points are for costs, which are counted and not timed. A slow step is locking a mutex,
// falling asleep, or notifying (a condition variable, a semaphore, or an atomic that somebody
// waits on). The steps inside `condition_variable_any` count too. F1-F4 apply at capacities from 1
// to 1024, under any schedule, with or without a token. At other capacities you may hand the work
// to your `Channel<T>`.
//
// F1  While nobody has to wait, 64 sends and 64 receives take at most 16 slow steps in all, even if
//     two threads send at once or receive at once. F2-F4 earn points only if this rule holds.
// F2  When a dozen receivers sleep, one send causes at most 4 wake-ups. So does one receive when a
//     dozen senders sleep.
// F3  When 2 receivers sleep, each wanting one value, a burst of 64 sends for which there is room
//     takes at most 48 slow steps, the receivers' included, however late they get to run. The same
//     goes for 2 sleeping senders and 64 receives.
// F4  After 2 calls have waited and returned, whether served or stopped, F1 holds again.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "channel.hpp"
#include "todo.hpp"
#include "types.hpp"

namespace workerpool {

template <class T>
class FastChannel {
 public:
  explicit FastChannel([[maybe_unused]] std::size_t capacity = 0) {
    // TODO (step 5): Pass every call on to a Channel<T>, and measure that.
    // TODO (step 6): Set up a ring, at the capacities that suit one.
    todo("FastChannel::FastChannel");
  }

  Status send([[maybe_unused]] T value, [[maybe_unused]] std::stop_token stop = {}) {
    // TODO (step 6): Claim a slot and fill it. Sleep only if the ring is full.
    // TODO (step 7): Wake one receiver, and only if nobody has woken it yet.
    todo("FastChannel::send");
  }

  std::optional<T> receive([[maybe_unused]] std::stop_token stop = {}) {
    // TODO (steps 6 and 7): The mirror image of `send`.
    todo("FastChannel::receive");
  }

  void close() {
    // TODO (step 6): No send may claim a slot after this.
    todo("FastChannel::close");
  }

  std::size_t size() const {
    // TODO (step 6): The answer must have been true at some moment during the call.
    todo("FastChannel::size");
  }

 private:
  // Your members and helpers go here.
};

}  // namespace workerpool
