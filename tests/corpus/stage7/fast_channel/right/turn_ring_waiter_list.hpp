// Style: a ring with a sequence number in each slot. Sleepers queue up, each with its own condition
// variable, and whoever wakes one takes it off the queue.
#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <mutex>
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
  explicit FastChannel(std::size_t capacity = 0)
      : slots_(capacity <= 1024 ? capacity : 0), plain_(capacity) {
    for (std::size_t i = 0; i < slots_.size(); ++i) slots_[i].seq.store(2 * i);
  }

  Status send(T value, std::stop_token stop = {}) {
    if (slots_.empty()) return plain_.send(std::move(value), std::move(stop));
    bool slept = false;
    Try result = Try::blocked;
    while (!stop.stop_requested() && (result = try_push(value)) == Try::blocked) {
      senders_.sleep(stop, [this] { return can_push(); });
      slept = true;
    }
    if (result == Try::done) receivers_.wake_one();
    // Slots come free out of order, so one wake-up may stand for several.
    if (slept && can_push()) senders_.wake_one();
    if (result == Try::done) return Status::ok;
    return (tail_.load() & kClosed) != 0 ? Status::closed : Status::cancelled;
  }

  std::optional<T> receive(std::stop_token stop = {}) {
    if (slots_.empty()) return plain_.receive(std::move(stop));
    bool slept = false;
    std::optional<T> value;
    while (!stop.stop_requested() && try_pop(value) == Try::blocked) {
      receivers_.sleep(stop, [this] { return can_pop(); });
      slept = true;
    }
    if (value) senders_.wake_one();
    if (slept && can_pop()) receivers_.wake_one();
    return value;
  }

  void close() {
    if (slots_.empty()) return plain_.close();
    if ((tail_.fetch_or(kClosed) & kClosed) != 0) throw std::logic_error("closed twice");
    senders_.wake_all();
    receivers_.wake_all();
  }

  std::size_t size() const {
    if (slots_.empty()) return plain_.size();
    for (;;) {
      const std::uint64_t tail = tail_.load();
      const std::uint64_t head = head_.load();
      if (tail_.load() == tail) return tail / 2 - head;
    }
  }

 private:
  enum class Try { done, blocked, closed };
  static constexpr std::uint64_t kClosed = 1;

  struct Slot {
    std::atomic<std::uint64_t> seq{0};  // 2p: free for position p. 2p + 1: holds position p.
    std::optional<T> value;
  };

  class WaitList {
   public:
    template <class Ready>
    void sleep(const std::stop_token& stop, Ready ready) {
      Waiter me;
      const auto interrupt = [&] {
        const std::lock_guard guard(mutex_);
        me.bell.notify_one();
      };
      const std::stop_callback on_stop(stop, interrupt);
      std::unique_lock lock(mutex_);
      queue_.push_back(&me);
      count_.fetch_add(1);
      if (!ready()) me.bell.wait(lock, [&] { return me.woken || stop.stop_requested(); });
      if (!me.woken) {
        queue_.erase(std::find(queue_.begin(), queue_.end(), &me));
        count_.fetch_sub(1);
      }
    }

    void wake_one() {
      if (count_.load() == 0) return;
      std::unique_lock lock(mutex_);
      if (queue_.empty()) return;
      Waiter* const first = queue_.front();
      queue_.erase(queue_.begin());
      count_.fetch_sub(1);
      first->woken = true;
      first->bell.notify_one();
    }

    void wake_all() {
      const std::lock_guard lock(mutex_);
      for (Waiter* waiter : queue_) {
        waiter->woken = true;
        waiter->bell.notify_one();
      }
      queue_.clear();
      count_.store(0);
    }

   private:
    struct Waiter {
      std::condition_variable bell;
      bool woken = false;
    };
    std::mutex mutex_;
    std::vector<Waiter*> queue_;
    std::atomic<std::size_t> count_{0};
  };

  Slot& at(std::uint64_t position) { return slots_[position % slots_.size()]; }

  Try try_push(T& value) {
    for (;;) {
      std::uint64_t tail = tail_.load();
      if ((tail & kClosed) != 0) return Try::closed;
      Slot& slot = at(tail / 2);
      const std::uint64_t seq = slot.seq.load();
      if (seq < tail) return Try::blocked;
      if (seq == tail && tail_.compare_exchange_strong(tail, tail + 2)) {
        slot.value.emplace(std::move(value));
        slot.seq.store(tail + 1);
        return Try::done;
      }
    }
  }

  Try try_pop(std::optional<T>& out) {
    for (;;) {
      std::uint64_t head = head_.load();
      Slot& slot = at(head);
      const std::uint64_t seq = slot.seq.load();
      if (seq < 2 * head + 1) return drained(head) ? Try::closed : Try::blocked;
      if (seq == 2 * head + 1 && head_.compare_exchange_strong(head, head + 1)) {
        out.emplace(std::move(*slot.value));
        slot.value.reset();
        slot.seq.store(2 * (head + slots_.size()));
        return Try::done;
      }
    }
  }

  bool drained(std::uint64_t head) const { return tail_.load() == (2 * head | kClosed); }

  bool can_push() {
    const std::uint64_t tail = tail_.load();
    return (tail & kClosed) != 0 || at(tail / 2).seq.load() >= tail;
  }

  bool can_pop() {
    const std::uint64_t head = head_.load();
    return at(head).seq.load() >= 2 * head + 1 || drained(head);
  }

  std::vector<Slot> slots_;
  Channel<T> plain_;
  alignas(64) std::atomic<std::uint64_t> tail_{0};  // twice the position, plus kClosed
  alignas(64) std::atomic<std::uint64_t> head_{0};
  WaitList senders_;
  WaitList receivers_;
};

}  // namespace workerpool
