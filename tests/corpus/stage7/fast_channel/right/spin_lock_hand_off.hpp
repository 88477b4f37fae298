// Style: no ring. A spin lock guards a deque and two lines of waiters, each waiter has a semaphore,
// and whoever arrives second completes the transfer for both.
#pragma once

#include <atomic>
#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <semaphore>
#include <stdexcept>
#include <stop_token>
#include <thread>
#include <utility>

#include "types.hpp"

namespace workerpool {

template <class T>
class FastChannel {
 public:
  explicit FastChannel(std::size_t capacity = 0) : capacity_(capacity) {}

  Status send(T value, std::stop_token stop = {}) {
    std::unique_lock lock(guard_);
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
    std::unique_lock lock(guard_);
    if (stop.stop_requested()) return std::nullopt;
    if (!senders_.empty()) {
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
    const std::lock_guard lock(guard_);
    if (std::exchange(closed_, true)) throw std::logic_error("closed twice");
    while (!senders_.empty()) release_first(senders_, Status::closed);
    while (!receivers_.empty()) release_first(receivers_, Status::closed);
  }

  std::size_t size() const {
    const std::lock_guard lock(guard_);
    return buffer_.size();
  }

 private:
  class SpinLock {
   public:
    void lock() {
      while (held_.exchange(true, std::memory_order_acquire)) std::this_thread::yield();
    }
    void unlock() { held_.store(false, std::memory_order_release); }

   private:
    std::atomic<bool> held_ = false;
  };

  struct Waiter {
    std::optional<T> value;
    std::optional<Status> outcome;
    std::counting_semaphore<2> wake{0};
  };
  using Line = std::deque<Waiter*>;

  static Status wait_in(Line& line, Waiter& self, std::unique_lock<SpinLock>& lock,
                        const std::stop_token& stop) {
    line.push_back(&self);
    lock.unlock();
    {
      const std::stop_callback on_stop(stop, [&self] { self.wake.release(); });
      self.wake.acquire();
    }
    lock.lock();  // also waits until the waker has let go of `self`
    if (self.outcome) return *self.outcome;
    std::erase(line, &self);
    return Status::cancelled;
  }

  static void release_first(Line& line, Status outcome) {
    line.front()->outcome = outcome;
    line.front()->wake.release();
    line.pop_front();
  }

  const std::size_t capacity_;
  mutable SpinLock guard_;
  std::deque<T> buffer_;
  Line senders_;
  Line receivers_;
  bool closed_ = false;
};

}  // namespace workerpool
