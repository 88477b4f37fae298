// Style: waiters queue records on their own stacks, each with its own condition variable.
// Whoever arrives second completes the transfer for both.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <list>
#include <mutex>
#include <optional>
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
    std::unique_lock lock(mutex_);
    if (closed_) return Status::closed;
    if (stop.stop_requested()) return Status::cancelled;
    if (!receivers_.empty()) {
      receivers_.front()->value.emplace(std::move(value));
      release_first(receivers_, Status::ok);
      return Status::ok;
    }
    if (buffer_.size() < capacity_) {
      buffer_.push_back(std::move(value));
      return Status::ok;
    }
    Waiter self;
    self.value.emplace(std::move(value));
    return wait_in(senders_, self, lock, stop);
  }

  std::optional<T> receive(std::stop_token stop = {}) {
    std::unique_lock lock(mutex_);
    if (stop.stop_requested()) return std::nullopt;
    if (!senders_.empty()) {
      // One too many for a moment, but nobody can look before the oldest has left.
      buffer_.push_back(std::move(*senders_.front()->value));
      release_first(senders_, Status::ok);
    }
    if (!buffer_.empty()) {
      std::optional<T> oldest(std::move(buffer_.front()));
      buffer_.pop_front();
      return oldest;
    }
    if (closed_) return std::nullopt;
    Waiter self;
    wait_in(receivers_, self, lock, stop);
    return std::move(self.value);
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(closed_, true)) throw std::logic_error("closed twice");
    while (!senders_.empty()) release_first(senders_, Status::closed);
    while (!receivers_.empty()) release_first(receivers_, Status::closed);
  }

  std::size_t size() const {
    const std::scoped_lock lock(mutex_);
    return buffer_.size();
  }

 private:
  struct Waiter {
    std::optional<T> value;
    std::optional<Status> outcome;
    std::condition_variable_any wake;
  };
  using Line = std::list<Waiter*>;

  static Status wait_in(Line& line, Waiter& self, std::unique_lock<std::mutex>& lock,
                        const std::stop_token& stop) {
    const auto place = line.insert(line.end(), &self);
    if (self.wake.wait(lock, stop, [&] { return self.outcome.has_value(); })) return *self.outcome;
    line.erase(place);
    return Status::cancelled;
  }

  // Under the mutex, because the record is gone as soon as its owner sees the outcome.
  static void release_first(Line& line, Status outcome) {
    Waiter* waiter = line.front();
    line.pop_front();
    waiter->outcome = outcome;
    waiter->wake.notify_one();
  }

  const std::size_t capacity_;
  mutable std::mutex mutex_;
  std::deque<T> buffer_;
  Line senders_;
  Line receivers_;
  bool closed_ = false;
};

}  // namespace workerpool
