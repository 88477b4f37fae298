// Style: one plain condition_variable, woken by a stop_callback, with notify_all after unlocking.
// A stop beats a transfer that has not yet happened.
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
    // The callback takes the mutex, so it is made before the lock and destroyed after it.
    const std::stop_callback on_stop(stop, [this] { interrupt(); });
    std::unique_lock lock(mutex_);
    const auto refused = [&] { return closed_ || stop.stop_requested(); };
    if (capacity_ > 0) {
      while (!refused() && buffer_.size() == capacity_) changed_.wait(lock);
      if (refused()) return refusal();
      buffer_.push_back(std::move(value));
      lock.unlock();
      changed_.notify_all();
      return Status::ok;
    }
    if (refused()) return refusal();
    Offer offer{&value, false};
    offers_.push_back(&offer);
    changed_.notify_all();
    while (!offer.taken && !refused()) changed_.wait(lock);
    offers_.remove(&offer);
    return offer.taken ? Status::ok : refusal();
  }

  std::optional<T> receive(std::stop_token stop = {}) {
    const std::stop_callback on_wake(stop, [this] { interrupt(); });
    std::unique_lock lock(mutex_);
    while (!stop.stop_requested() && !closed_ && buffer_.empty() && offers_.empty()) {
      changed_.wait(lock);
    }
    if (stop.stop_requested()) return std::nullopt;
    std::optional<T> value;
    if (!buffer_.empty()) {
      value.emplace(std::move(buffer_.front()));
      buffer_.pop_front();
    } else if (!closed_) {
      value.emplace(std::move(*offers_.front()->value));
      offers_.front()->taken = true;
      offers_.pop_front();
    }
    lock.unlock();
    changed_.notify_all();
    return value;
  }

  void close() {
    {
      const std::scoped_lock lock(mutex_);
      if (std::exchange(closed_, true)) throw std::logic_error("closed twice");
    }
    changed_.notify_all();
  }

  std::size_t size() const {
    const std::scoped_lock lock(mutex_);
    return buffer_.size();
  }

 private:
  struct Offer {
    T* value;
    bool taken;
  };

  Status refusal() const { return closed_ ? Status::closed : Status::cancelled; }

  void interrupt() {
    // Once the mutex has been ours, the waiter is asleep or has yet to look at its token.
    mutex_.lock();
    mutex_.unlock();
    changed_.notify_all();
  }

  const std::size_t capacity_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<T> buffer_;
  std::list<Offer*> offers_;
  bool closed_ = false;
};

}  // namespace workerpool
