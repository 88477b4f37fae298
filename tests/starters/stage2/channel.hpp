// Stage 2: a bounded queue that can be closed, and whose waits can be cancelled.
//
// Lesson: lessons/stage2/README.md
// Check:  make check-stage2 ONLY=channel
//
// The rules. G1-G6 in lessons/rules.md apply as well.
//
// C1  Any number of threads may send and receive. Each value comes out once, the oldest first.
// C2  `send` waits while the buffer holds `capacity` values, and at no other time. At capacity 0
//     it returns `ok` only when a receiver has the value or is bound to return it, which means
//     that no later `receive` can take the value instead.
// C3  If `send` returned `ok`, its value is never lost. If it returned anything else, its value
//     is never received.
// C4  After `close`, sends return `closed`: those that were waiting, and all later ones. Values in
//     the buffer still come out. When they are gone, `receive` returns `nullopt` for ever.
// C5  Every `close` after the first throws `std::logic_error`, because closing twice is a bug in
//     who owns the channel.
// C6  A call whose token had stopped beforehand moves nothing: `send` returns `cancelled` (or
//     `closed`, if the channel is closed) and `receive` returns `nullopt`. A stop releases a call
//     that is waiting. Until that call returns it may still complete a transfer, even after
//     `request_stop` has returned. Either way C3 holds, and no other waiter is left asleep when it
//     could go on.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <utility>

#include "todo.hpp"
#include "types.hpp"

namespace workerpool {

template <class T>
class Channel {
 public:
  explicit Channel([[maybe_unused]] std::size_t capacity = 0) {
    // TODO (step 1): Remember the capacity. Until step 3, take it to be at least 1.
    todo("Channel::Channel");
  }

  Status send([[maybe_unused]] T value, [[maybe_unused]] std::stop_token stop = {}) {
    // TODO (step 1): Wait for room, then buffer the value. Ignore `stop` for now.
    // TODO (step 2): Let `stop` end the wait.
    // TODO (step 3): At capacity 0, stay until a receiver has the value.
    todo("Channel::send");
  }

  std::optional<T> receive([[maybe_unused]] std::stop_token stop = {}) {
    // TODO (step 1): Wait for a value, then take the oldest. Ignore `stop` for now.
    // TODO (step 2): Let `stop` end the wait.
    // TODO (step 3): At capacity 0, the sender needs to hear that its value was taken.
    todo("Channel::receive");
  }

  void close() {
    // TODO (step 1): No more values will be sent. Who needs to know?
    todo("Channel::close");
  }

  // How many values are in the buffer. At capacity 0 that is always 0.
  std::size_t size() const {
    // TODO (step 1): Count them, while other threads may be sending and receiving.
    todo("Channel::size");
  }

 private:
  // Your members and helpers go here.
};

}  // namespace workerpool
