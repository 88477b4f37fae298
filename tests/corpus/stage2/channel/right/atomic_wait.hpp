// Style: every waiter sleeps in atomic::wait on one counter of changes.
// At capacity 0 it is the receiver that offers, an empty seat, and a sender waits to fill one.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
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
    await(lock, stop, [this] { return closed_ || !seats_.empty() || buffer_.size() < capacity_; });
    if (closed_) return Status::closed;
    if (stop.stop_requested()) return Status::cancelled;
    if (seats_.empty()) {
      buffer_.push_back(std::move(value));
    } else {
      seats_.front()->emplace(std::move(value));
      seats_.pop_front();
    }
    announce();
    return Status::ok;
  }

  std::optional<T> receive(std::stop_token stop = {}) {
    std::optional<T> seat;
    std::unique_lock lock(mutex_);
    if (stop.stop_requested()) return seat;
    if (capacity_ == 0) {
      seats_.push_back(&seat);
      announce();
      await(lock, stop, [&] { return closed_ || seat.has_value(); });
      seats_.remove(&seat);
      return seat;
    }
    await(lock, stop, [this] { return closed_ || !buffer_.empty(); });
    if (buffer_.empty()) return seat;
    seat.emplace(std::move(buffer_.front()));
    buffer_.pop_front();
    announce();
    return seat;
  }

  void close() {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(closed_, true)) throw std::logic_error("closed twice");
    announce();
  }

  std::size_t size() const {
    const std::scoped_lock lock(mutex_);
    return buffer_.size();
  }

 private:
  template <class Ready>
  void await(std::unique_lock<std::mutex>& lock, const std::stop_token& stop, Ready ready) {
    const std::stop_callback on_stop(stop, [this] { announce(); });
    for (;;) {
      // Read first: a stop that the next line misses then changes the counter afterwards.
      const std::uint32_t seen = changes_.load();
      if (ready() || stop.stop_requested()) return;
      lock.unlock();
      changes_.wait(seen);
      lock.lock();
    }
  }

  void announce() {
    ++changes_;
    changes_.notify_all();
  }

  const std::size_t capacity_;
  mutable std::mutex mutex_;
  std::atomic<std::uint32_t> changes_ = 0;
  std::deque<T> buffer_;
  std::list<std::optional<T>*> seats_;
  bool closed_ = false;
};

}  // namespace workerpool
