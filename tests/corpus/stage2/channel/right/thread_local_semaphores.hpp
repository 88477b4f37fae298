// Style: direct hand-off to thread_local waiter records, each asleep on its own semaphore.
// Whoever takes a record out of its line releases it, exactly once.
#pragma once

#include <cstddef>
#include <deque>
#include <mutex>
#include <optional>
#include <semaphore>
#include <stdexcept>
#include <stop_token>
#include <utility>

#include "types.hpp"

namespace workerpool {

template <class T>
class Channel {
 public:
  explicit Channel(std::size_t capacity = 0) : capacity_(capacity) {}

  Status send(T value, std::stop_token stop = {}) {
    std::optional<T> slot(std::move(value));
    std::unique_lock lock(mutex_);
    if (!closed_ && !stop.stop_requested()) {
      if (!receivers_.empty()) {
        receivers_.front()->slot->emplace(take(slot));
        unpark_first(receivers_);
      } else if (buffer_.size() < capacity_) {
        buffer_.push_back(take(slot));
      } else {
        park(senders_, slot, lock, stop);
      }
    }
    if (!slot) return Status::ok;
    return closed_ ? Status::closed : Status::cancelled;
  }

  std::optional<T> receive(std::stop_token stop = {}) {
    std::optional<T> slot;
    if (stop.stop_requested()) return slot;
    std::unique_lock lock(mutex_);
    if (!buffer_.empty()) {
      slot.emplace(std::move(buffer_.front()));
      buffer_.pop_front();
      if (!senders_.empty()) buffer_.push_back(take_from_sender());
    } else if (!senders_.empty()) {
      slot.emplace(take_from_sender());
    } else if (!closed_) {
      park(receivers_, slot, lock, stop);
    }
    return slot;
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(closed_, true)) throw std::logic_error("closed twice");
    while (!senders_.empty()) unpark_first(senders_);
    while (!receivers_.empty()) unpark_first(receivers_);
  }

  std::size_t size() const {
    const std::scoped_lock lock(mutex_);
    return buffer_.size();
  }

 private:
  struct Waiter {
    std::binary_semaphore wake{0};
    std::optional<T>* slot = nullptr;
  };
  using Line = std::deque<Waiter*>;

  static T take(std::optional<T>& slot) {
    T value(std::move(*slot));
    slot.reset();
    return value;
  }

  T take_from_sender() {
    T value(take(*senders_.front()->slot));
    unpark_first(senders_);
    return value;
  }

  void park(Line& line, std::optional<T>& slot, std::unique_lock<std::mutex>& lock,
            const std::stop_token& stop) {
    thread_local Waiter record;
    Waiter* const self = &record;  // in the callback, `record` would be another thread's
    self->slot = &slot;
    line.push_back(self);
    lock.unlock();
    {
      const std::stop_callback on_stop(stop, [&] {
        const std::scoped_lock guard(mutex_);
        if (std::erase(line, self) > 0) self->wake.release();
      });
      self->wake.acquire();
    }
    // This also keeps the thread, and so its record, alive until release() has returned.
    lock.lock();
  }

  static void unpark_first(Line& line) {
    line.front()->wake.release();
    line.pop_front();
  }

  const std::size_t capacity_;
  mutable std::mutex mutex_;
  std::deque<T> buffer_;
  Line senders_;
  Line receivers_;
  bool closed_ = false;
};

}  // namespace workerpool
