// Style: the lesson's. A ring whose slots carry turn numbers, a condition variable and permits for
// each side's sleepers, and stage 2's channel at the capacities that do not suit a ring.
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
#include "types.hpp"

namespace workerpool {

template <class T>
class FastChannel {
 public:
  explicit FastChannel(std::size_t capacity = 0) : slots_(capacity <= kLargestRing ? capacity : 0) {
    if (slots_.empty()) plain_.emplace(capacity);
  }

  Status send(T value, std::stop_token stop = {}) {
    if (plain_) return plain_->send(std::move(value), stop);
    if (stop.stop_requested()) return refusal();
    while (!try_send(value)) {
      if (closed() || stop.stop_requested()) return refusal();
      senders_.sleep_unless([this] { return closed() || size() < slots_.size(); }, stop);
    }
    receivers_.wake_one();
    return Status::ok;
  }

  std::optional<T> receive(std::stop_token stop = {}) {
    if (plain_) return plain_->receive(stop);
    if (stop.stop_requested()) return std::nullopt;
    while (true) {
      const bool was_closed = closed();
      if (std::optional<T> value = try_receive()) {
        senders_.wake_one();
        return value;
      }
      if (was_closed || stop.stop_requested()) return std::nullopt;
      receivers_.sleep_unless([this] { return closed() || size() > 0; }, stop);
    }
  }

  void close() {
    if (plain_) return plain_->close();
    if ((tail_.fetch_or(kClosed) & kClosed) != 0) throw std::logic_error("closed twice");
    senders_.wake_all();
    receivers_.wake_all();
  }

  std::size_t size() const {
    if (plain_) return plain_->size();
    while (true) {
      const std::uint64_t tail = tail_;
      const std::uint64_t head = head_;
      if (tail_ == tail) return (tail & ~kClosed) - head;
    }
  }

 private:
  static constexpr std::size_t kLargestRing = 1 << 16;
  static constexpr std::uint64_t kClosed = std::uint64_t{1} << 63;

  struct Slot {
    std::atomic<std::uint64_t> turn = 0;  // twice the lap, and one more while it is full
    std::optional<T> value;
  };

  class Sleepers {
   public:
    template <class Ready>
    void sleep_unless(Ready ready, const std::stop_token& stop) {
      std::unique_lock lock(mutex_);
      ++unwoken_;
      if (!ready() && woken_.wait(lock, stop, [this] { return permits_ > 0; })) {
        --permits_;
      } else {
        --unwoken_;
      }
    }

    void wake_one() {
      if (unwoken_ == 0) return;
      const std::lock_guard lock(mutex_);
      if (unwoken_ == 0) return;
      --unwoken_;
      ++permits_;
      woken_.notify_one();
    }

    void wake_all() {
      const std::lock_guard lock(mutex_);
      permits_ += unwoken_.exchange(0);
      woken_.notify_all();
    }

   private:
    std::mutex mutex_;
    std::condition_variable_any woken_;
    std::atomic<int> unwoken_ = 0;
    int permits_ = 0;
  };

  bool closed() const { return (tail_ & kClosed) != 0; }
  Status refusal() const { return closed() ? Status::closed : Status::cancelled; }
  std::uint64_t empty_turn(std::uint64_t ticket) const { return ticket / slots_.size() * 2; }

  bool try_send(T& value) {
    while (true) {
      std::uint64_t tail = tail_;
      if ((tail & kClosed) != 0) return false;
      Slot& slot = slots_[tail % slots_.size()];
      if (slot.turn.load(std::memory_order_acquire) != empty_turn(tail)) {
        if (head_ + slots_.size() == tail) return false;
        std::this_thread::yield();
      } else if (tail_.compare_exchange_strong(tail, tail + 1)) {
        slot.value.emplace(std::move(value));
        slot.turn.store(empty_turn(tail) + 1, std::memory_order_release);
        return true;
      }
    }
  }

  std::optional<T> try_receive() {
    while (true) {
      std::uint64_t head = head_;
      Slot& slot = slots_[head % slots_.size()];
      if (slot.turn.load(std::memory_order_acquire) != empty_turn(head) + 1) {
        if ((tail_ & ~kClosed) == head) return std::nullopt;
        std::this_thread::yield();
      } else if (head_.compare_exchange_strong(head, head + 1)) {
        std::optional<T> value = std::exchange(slot.value, std::nullopt);
        slot.turn.store(empty_turn(head) + 2, std::memory_order_release);
        return value;
      }
    }
  }

  std::vector<Slot> slots_;
  std::optional<Channel<T>> plain_;
  alignas(64) std::atomic<std::uint64_t> tail_ = 0;
  alignas(64) std::atomic<std::uint64_t> head_ = 0;
  alignas(64) Sleepers senders_;
  Sleepers receivers_;
};

}  // namespace workerpool
