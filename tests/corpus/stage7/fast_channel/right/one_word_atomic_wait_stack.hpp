// Style: head, count and closed in one word. Sleepers wait on atomics, and the newest is woken
// first.
#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <utility>
#include <vector>

#include "channel.hpp"
#include "types.hpp"

namespace workerpool {

template <class T>
class FastChannel {
 public:
  explicit FastChannel(std::size_t capacity = 0) : capacity_(capacity) {
    if (capacity == 0 || capacity > 1024) {
      slow_ = std::make_unique<Channel<T>>(capacity);
    } else {
      boxes_ = std::make_unique<Box[]>(capacity);
    }
  }

  Status send(T value, std::stop_token stop = {}) {
    if (slow_) return slow_->send(std::move(value), stop);
    if (stop.stop_requested()) return refusal();
    for (;;) {
      State seen{state_.load()};
      while (!seen.closed() && has_room(seen)) {
        if (!state_.compare_exchange_strong(seen.bits, seen.bits + kOneValue)) continue;
        Box& box = box_at(seen.tail());
        box.value.emplace(std::move(value));
        ++box.phase;
        nudge();
        return Status::ok;
      }
      if (seen.closed() || stop.stop_requested()) return refusal();
      senders_.park(stop, [this] { return sender_may_go(); });
    }
  }

  std::optional<T> receive(std::stop_token stop = {}) {
    if (slow_) return slow_->receive(stop);
    if (stop.stop_requested()) return std::nullopt;
    for (;;) {
      State seen{state_.load()};
      while (has_value(seen)) {
        if (!state_.compare_exchange_strong(seen.bits, seen.bits + kOneHead - kOneValue)) continue;
        Box& box = box_at(seen.head());
        std::optional<T> value(std::in_place, std::move(*box.value));
        box.value.reset();
        ++box.phase;
        nudge();
        return value;
      }
      if (seen.finished()) {
        nudge();
        return std::nullopt;
      }
      if (stop.stop_requested()) return std::nullopt;
      receivers_.park(stop, [this] { return receiver_may_go(); });
    }
  }

  void close() {
    if (slow_) return slow_->close();
    if (State{state_.fetch_or(1)}.closed()) throw std::logic_error("closed twice");
    senders_.unpark_all();
    receivers_.unpark_all();
  }

  std::size_t size() const { return slow_ ? slow_->size() : State{state_.load()}.count(); }

 private:
  static constexpr int kCountBits = 11;
  static constexpr std::uint64_t kOneValue = 2;
  static constexpr std::uint64_t kOneHead = kOneValue << kCountBits;

  struct State {
    std::uint64_t bits;
    bool closed() const { return bits & 1; }
    std::uint64_t count() const { return bits % kOneHead / kOneValue; }
    std::uint64_t head() const { return bits / kOneHead; }
    std::uint64_t tail() const { return head() + count(); }
    bool finished() const { return closed() && count() == 0; }
  };

  struct Box {
    std::atomic<std::uint64_t> phase{0};  // twice the lap, plus one while it is filled
    std::optional<T> value;
  };

  class Lot {
   public:
    bool occupied() const { return occupied_.load(); }

    template <class Ready>
    void park(const std::stop_token& stop, Ready ready) {
      const auto bell = std::make_shared<Bell>();
      const std::stop_callback on_stop(stop, [&] { bell->ring(); });
      {
        const std::lock_guard lock(mutex_);
        stack_.push_back(bell);
        occupied_.store(true);
      }
      if (!ready()) bell->rung.wait(0);
      const std::lock_guard lock(mutex_);
      std::erase(stack_, bell);
      occupied_.store(!stack_.empty());
    }

    void unpark_one() {
      std::unique_lock lock(mutex_);
      if (stack_.empty()) return;
      const Handle bell = stack_.back();
      stack_.pop_back();
      occupied_.store(!stack_.empty());
      lock.unlock();
      bell->ring();
    }

    void unpark_all() {
      const std::lock_guard lock(mutex_);
      for (const Handle& bell : stack_) bell->ring();
      stack_.clear();
      occupied_.store(false);
    }

   private:
    struct Bell {
      std::atomic<int> rung{0};
      void ring() {
        rung.store(1);
        rung.notify_one();
      }
    };
    using Handle = std::shared_ptr<Bell>;

    std::mutex mutex_;
    std::vector<Handle> stack_;
    std::atomic<bool> occupied_{false};
  };

  Box& box_at(std::uint64_t pos) const { return boxes_[pos % capacity_]; }
  bool has_room(State s) const {
    return s.count() < capacity_ && box_at(s.tail()).phase.load() >= s.tail() / capacity_ * 2;
  }
  bool has_value(State s) const {
    return s.count() > 0 && box_at(s.head()).phase.load() > s.head() / capacity_ * 2;
  }
  bool sender_may_go() const {
    const State s{state_.load()};
    return s.closed() || has_room(s);
  }
  bool receiver_may_go() const {
    const State s{state_.load()};
    return s.finished() || has_value(s);
  }
  Status refusal() const {
    return State{state_.load()}.closed() ? Status::closed : Status::cancelled;
  }

  void nudge() {
    if (receivers_.occupied() && receiver_may_go()) receivers_.unpark_one();
    if (senders_.occupied() && sender_may_go()) senders_.unpark_one();
  }

  const std::size_t capacity_;
  std::unique_ptr<Channel<T>> slow_;
  std::unique_ptr<Box[]> boxes_;
  std::atomic<std::uint64_t> state_{0};
  Lot senders_;
  Lot receivers_;
};

}  // namespace workerpool
