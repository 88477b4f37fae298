// Style: a receiver spins briefly before it blocks on a condition_variable_any. Waiting values are
// kept by ticket, and a stopped receiver passes on the notify_one that it may have used up.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <thread>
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
    ++available_;
    if (buffer_.size() < capacity_) {
      buffer_.push_back(std::move(value));
      lock.unlock();
      readable_.notify_one();
      return Status::ok;
    }
    const std::uint64_t ticket = next_ticket_++;
    pending_.emplace(ticket, std::move(value));
    readable_.notify_one();
    admitted_.wait(lock, stop, [&] { return closed_ || !pending_.contains(ticket); });
    if (pending_.erase(ticket) == 0) return Status::ok;
    --available_;
    return closed_ ? Status::closed : Status::cancelled;
  }

  std::optional<T> receive(std::stop_token stop = {}) {
    for (int i = 0; i < kSpins && available_.load(std::memory_order_relaxed) == 0; ++i) {
      std::this_thread::yield();
    }
    std::unique_lock lock(mutex_);
    readable_.wait(lock, stop, [this] { return closed_ || available_ > 0; });
    if (stop.stop_requested()) {
      readable_.notify_one();
      return std::nullopt;
    }
    const bool admit = !closed_ && !pending_.empty();
    if (admit) {
      buffer_.push_back(std::move(pending_.begin()->second));
      pending_.erase(pending_.begin());
    }
    if (buffer_.empty()) return std::nullopt;
    std::optional<T> value(std::move(buffer_.front()));
    buffer_.pop_front();
    --available_;
    lock.unlock();
    if (admit) admitted_.notify_all();
    return value;
  }

  void close() {
    {
      const std::scoped_lock lock(mutex_);
      if (std::exchange(closed_, true)) throw std::logic_error("closed twice");
    }
    readable_.notify_all();
    admitted_.notify_all();
  }

  std::size_t size() const {
    const std::scoped_lock lock(mutex_);
    return buffer_.size();
  }

 private:
  static constexpr int kSpins = 20;

  const std::size_t capacity_;
  mutable std::mutex mutex_;
  std::condition_variable_any readable_;
  std::condition_variable_any admitted_;
  std::list<T> buffer_;
  std::map<std::uint64_t, T> pending_;
  std::uint64_t next_ticket_ = 0;
  std::atomic<std::size_t> available_ = 0;  // buffered or pending; changed under the mutex
  bool closed_ = false;
};

}  // namespace workerpool
