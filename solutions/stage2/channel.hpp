// Stage 2: a bounded queue that can be closed, and whose waits can be cancelled.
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

#include "types.hpp"

namespace workerpool {

template <class T>
class Channel {
 public:
  explicit Channel(std::size_t capacity = 0) : capacity_(capacity) {}

  Status send(T value, std::stop_token stop = {}) {
    std::unique_lock lock(mutex_);
    if (stop.stop_requested()) return refusal();
    // A sender that is woken for a free slot uses it even if its token has stopped meanwhile.
    // Leaving instead would swallow the notify_one that another sender needs.
    const bool ready = has_room_.wait(lock, stop, [this] { return closed_ || has_room(); });
    if (!ready || closed_) return refusal();
    values_.push_back(std::move(value));
    has_value_.notify_one();
    return capacity_ == 0 ? await_receiver(lock, stop) : Status::ok;
  }

  std::optional<T> receive(std::stop_token stop = {}) {
    std::unique_lock lock(mutex_);
    if (stop.stop_requested()) return std::nullopt;
    has_value_.wait(lock, stop, [this] { return closed_ || has_value(); });
    if (!has_value()) return std::nullopt;
    std::optional<T> value(std::move(values_.front()));
    values_.pop_front();
    ++received_;
    has_room_.notify_one();
    if (capacity_ == 0) offer_taken_.notify_all();
    return value;
  }

  void close() {
    const std::lock_guard lock(mutex_);
    if (closed_) throw std::logic_error("the channel is already closed");
    closed_ = true;
    // Closing concerns every waiter, of every kind.
    has_room_.notify_all();
    has_value_.notify_all();
    offer_taken_.notify_all();
  }

  std::size_t size() const {
    const std::lock_guard lock(mutex_);
    return capacity_ == 0 ? 0 : values_.size();
  }

 private:
  // At capacity 0 `values_` holds one offer, which still belongs to its sender.
  bool has_room() const { return values_.size() < std::max<std::size_t>(capacity_, 1); }

  // Closing keeps buffered values, but voids an offer: its send is about to return `closed`.
  bool has_value() const { return !values_.empty() && (capacity_ > 0 || !closed_); }

  Status refusal() const { return closed_ ? Status::closed : Status::cancelled; }

  Status await_receiver(std::unique_lock<std::mutex>& lock, const std::stop_token& stop) {
    // An empty slot would prove nothing: the next sender may refill it before this one wakes.
    const std::uint64_t received_before = received_;
    const auto taken = [&] { return received_ != received_before; };
    offer_taken_.wait(lock, stop, [&] { return taken() || closed_; });
    if (taken()) return Status::ok;
    values_.pop_front();
    has_room_.notify_one();
    return refusal();
  }

  const std::size_t capacity_;
  mutable std::mutex mutex_;
  // condition_variable_any, because only its wait takes a stop token.
  std::condition_variable_any has_room_;
  std::condition_variable_any has_value_;
  std::condition_variable_any offer_taken_;
  std::deque<T> values_;
  std::uint64_t received_ = 0;
  bool closed_ = false;
};

}  // namespace workerpool
