// Stage 7: Channel's members and rules, with no lock and no system call unless somebody sleeps.
//
// Three parts: a Ring holds the values and never waits; a WaitingRoom holds the threads that cannot
// go on; FastChannel puts them together, in the same shape as stage 2's Channel.
//
// Memory order. Every atomic operation that names no order is sequentially consistent (seq_cst),
// which makes all threads agree on one order of those operations. Two things rest on that:
//   [values]  A slot's stamp is stored after its value is touched, and loaded before the next
//             thread touches it. That needs only release and acquire, which seq_cst includes.
//   [wake-up] One thread changes the ring, then looks for sleepers; another counts itself as a
//             sleeper, then looks at the ring. In one agreed order, at least one sees the other.
//             With release and acquire alone both could miss, and the sleeper would never wake.
#pragma once

#include <semaphore.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <utility>
#include <vector>

#include "channel.hpp"
#include "types.hpp"

namespace workerpool {
namespace fast {

// Cores exchange memory in lines of this size, so what different threads write is kept this far
// apart.
inline constexpr std::size_t kCacheLine = 64;

// Idles for some tens of nanoseconds a beat. It keeps the core: beside a busy program, yield()
// would give that away for milliseconds.
inline void pause(unsigned beats) {
  for (unsigned beat = 0; beat < beats; ++beat) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __builtin_arm_isb(15);
#endif
  }
}

// A bounded queue for any number of threads, after Dmitry Vyukov's. Values are numbered by
// position, 0, 1, 2..., and position p uses slot p % size. A thread claims a position by advancing
// a counter, which is the instant at which its call takes effect. The slot is then its own until it
// changes the stamp.
template <class T>
class Ring {
 public:
  using Position = std::uint64_t;

  struct Slot {
    std::atomic<std::uint64_t> stamp;
    std::optional<T> value;
  };

  explicit Ring(std::size_t size) : slots_(size) {
    // Relaxed: whatever shows the new ring to another thread also orders these stores.
    for (Position p = 0; p < size; ++p) slots_[p].stamp.store(vacant(p), std::memory_order_relaxed);
  }

  // Moves from `value` only if it succeeds, which it does unless the ring is full or closed.
  std::optional<Position> try_push(T& value) {
    for (Position tail = tail_; (tail & kClosed) == 0; tail = tail_) {
      Slot& slot = slot_of(tail);
      if (slot.stamp < vacant(tail)) break;
      if (tail_.compare_exchange_strong(tail, tail + 1)) {
        slot.value.emplace(std::move(value));
        slot.stamp = filled(tail);  // [values] [wake-up]
        return tail;
      }
    }
    return std::nullopt;
  }

  // The value at this position, if it is the oldest and no other thread claims it first.
  std::optional<T> try_take(Position position) {
    Slot& slot = slot_of(position);
    if (slot.stamp != filled(position)) return std::nullopt;
    if (!head_.compare_exchange_strong(position, position + 1)) return std::nullopt;
    std::optional<T> value(std::move(slot.value));
    slot.value.reset();
    slot.stamp = vacant(position + slots_.size());  // [values] [wake-up]
    return value;
  }

  // The flag shares a word with the tail, so that no push can slip in after it. False if it was
  // set already.
  bool close() { return (tail_.fetch_or(kClosed) & kClosed) == 0; }
  bool closed() const { return (tail_ & kClosed) != 0; }
  bool drained() const { return tail_ == (head_ | kClosed); }
  Position oldest() const { return head_; }

  // Stamps only grow, so a counter that moves meanwhile can cause a false yes, never a false no.
  bool has_room() const {
    const Position tail = tail_ & ~kClosed;
    return slot_of(tail).stamp >= vacant(tail);
  }
  bool has_value() const {
    const Position head = head_;
    return slot_of(head).stamp >= filled(head);
  }

  std::size_t size() const {
    while (true) {
      const Position tail = tail_;
      const Position head = head_;
      // If the tail has stood still, both counts were true at the instant when the head was read.
      if (tail == tail_) return (tail & ~kClosed) - head;
    }
  }

 private:
  static constexpr Position kClosed = Position{1} << 63;

  // A stamp names the position that its slot is ready for, and whether the value is there.
  static std::uint64_t vacant(Position position) { return 2 * position; }
  static std::uint64_t filled(Position position) { return 2 * position + 1; }

  Slot& slot_of(Position position) { return slots_[position % slots_.size()]; }
  const Slot& slot_of(Position position) const { return slots_[position % slots_.size()]; }

  std::vector<Slot> slots_;
  alignas(kCacheLine) std::atomic<Position> tail_ = 0;
  alignas(kCacheLine) std::atomic<Position> head_ = 0;
};

// Where threads wait for one condition. Wake-ups go as a relay: while one woken thread is on its
// way no other is woken, and when it is done it wakes the next if the condition still holds.
class alignas(kCacheLine) WaitingRoom {
 public:
  // Calls `done` whenever `ready` holds, until it returns true or `stop` ends the wait.
  template <class Ready, class Done>
  void wait(const std::stop_token& stop, Ready ready, Done done) {
    bool has_baton = false;
    do {
      if (!spin(ready)) has_baton |= sleep(stop, ready);
    } while (!done() && !stop.stop_requested());
    if (has_baton) wake_one(ready);
  }

  template <class Ready>
  void wake_one(Ready ready) {
    if (!needs_waking() || !ready()) return;
    std::unique_lock lock(mutex_);
    if (!needs_waking()) return;
    Sleeper& sleeper = *newest_;
    strike_off(sleeper);
    sleeper.has_baton = true;
    baton_is_out_ = true;
    // Unlock first, or the sleeper may wake only to wait for the mutex.
    lock.unlock();
    sleeper.wake();
  }

  void wake_all() {
    if (sleepers_ == 0) return;  // [wake-up]
    std::unique_lock lock(mutex_);
    Sleeper* sleeper = std::exchange(newest_, nullptr);
    sleepers_ = 0;
    lock.unlock();
    while (sleeper != nullptr) std::exchange(sleeper, sleeper->older)->wake();
  }

 private:
  // A semaphore each, so that a wake-up reaches one chosen thread. It is POSIX's, which may be
  // destroyed as soon as its wait returns, and which unlike libstdc++'s never yields.
  class Sleeper {
   public:
    Sleeper() { sem_init(&semaphore_, 0, 0); }
    Sleeper(const Sleeper&) = delete;
    Sleeper& operator=(const Sleeper&) = delete;
    ~Sleeper() { sem_destroy(&semaphore_); }

    void wake() { sem_post(&semaphore_); }
    void sleep() {
      while (sem_wait(&semaphore_) != 0) continue;  // a signal interrupted it
    }

    Sleeper* older = nullptr;
    bool has_baton = false;

   private:
    sem_t semaphore_;
  };

  bool needs_waking() const { return sleepers_ > 0 && !baton_is_out_; }  // [wake-up]

  template <class Ready>
  bool spin(Ready ready) {
    for (unsigned beats = 1; beats <= 16; beats *= 2) {
      pause(beats);
      if (ready()) return true;
    }
    return false;
  }

  // True if it was woken with the baton.
  template <class Ready>
  bool sleep(const std::stop_token& stop, Ready ready) {
    Sleeper self;
    {
      const std::lock_guard lock(mutex_);
      self.older = std::exchange(newest_, &self);
      ++sleepers_;  // [wake-up]
      if (ready()) {
        strike_off(self);
        return false;
      }
    }
    // Only a call that sleeps pays for a callback.
    const std::stop_callback on_stop(stop, [&] {
      const std::lock_guard lock(mutex_);
      if (strike_off(self)) self.wake();
    });
    self.sleep();
    // [wake-up] Whoever saw the baton out, and so woke nobody, changed the ring before this store.
    if (self.has_baton) baton_is_out_ = false;
    return self.has_baton;
  }

  // Only the thread that strikes a sleeper off may wake it, so each is woken once. Needs the mutex.
  bool strike_off(Sleeper& sleeper) {
    Sleeper** link = &newest_;
    while (*link != nullptr && *link != &sleeper) link = &(*link)->older;
    if (*link == nullptr) return false;
    *link = sleeper.older;
    --sleepers_;
    return true;
  }

  std::atomic<std::size_t> sleepers_ = 0;
  std::atomic<bool> baton_is_out_ = false;
  std::mutex mutex_;
  Sleeper* newest_ = nullptr;
};

}  // namespace fast

template <class T>
class FastChannel {
 public:
  explicit FastChannel(std::size_t capacity = 0)
      : hands_off_(capacity == 0),
        oversized_(capacity > kLargestRing ? std::make_unique<Channel<T>>(capacity) : nullptr),
        ring_(hands_off_ || oversized_ ? 1 : capacity) {}

  Status send(T value, std::stop_token stop = {}) {
    if (oversized_) return oversized_->send(std::move(value), std::move(stop));
    if (stop.stop_requested()) return refusal();
    std::optional<Position> position;
    const auto done = [&] { return (position = ring_.try_push(value)) || ring_.closed(); };
    if (!done()) senders_.wait(stop, can_send(), done);
    if (!position) return refusal();
    receivers_.wake_one(can_receive());
    return hands_off_ ? await_receiver(*position, stop) : Status::ok;
  }

  std::optional<T> receive(std::stop_token stop = {}) {
    if (oversized_) return oversized_->receive(std::move(stop));
    std::optional<T> value;
    if (stop.stop_requested()) return value;
    const auto done = [&] {
      const Position oldest = ring_.oldest();
      if (offer_is_void()) return true;
      if (std::optional<T> taken = ring_.try_take(oldest)) value.emplace(std::move(*taken));
      return value || ring_.drained();
    };
    if (!done()) receivers_.wait(stop, can_receive(), done);
    if (!value) return value;
    if (hands_off_) offerers_.wake_all();
    senders_.wake_one(can_send());
    return value;
  }

  void close() {
    if (oversized_) return oversized_->close();
    if (!ring_.close()) throw std::logic_error("the channel is already closed");
    senders_.wake_all();
    receivers_.wake_all();
    offerers_.wake_all();
  }

  std::size_t size() const {
    if (oversized_) return oversized_->size();
    return hands_off_ ? 0 : ring_.size();
  }

 private:
  using Ring = fast::Ring<T>;
  using Position = typename Ring::Position;

  // A ring takes all its memory at once. Beyond 8 MiB stage 2's channel, which grows, stands in.
  static constexpr std::size_t kLargestRing = (8 << 20) / sizeof(typename Ring::Slot);

  auto can_send() const {
    return [this] { return ring_.has_room() || ring_.closed(); };
  }
  auto can_receive() const {
    return [this] { return ring_.has_value() || ring_.drained() || offer_is_void(); };
  }

  // At capacity 0 the ring holds one offer, which still belongs to its sender. Closing voids it.
  bool offer_is_void() const { return hands_off_ && ring_.closed(); }

  Status refusal() const { return ring_.closed() ? Status::closed : Status::cancelled; }

  Status await_receiver(Position offer, const std::stop_token& stop) {
    const auto settled = [&] { return ring_.oldest() > offer || ring_.closed(); };
    offerers_.wait(stop, settled, settled);
    // The sender takes its offer back just as a receiver would take it, so only one of them can.
    if (!ring_.try_take(offer)) return Status::ok;
    senders_.wake_one(can_send());
    return refusal();
  }

  const bool hands_off_;
  const std::unique_ptr<Channel<T>> oversized_;
  Ring ring_;
  fast::WaitingRoom senders_;
  fast::WaitingRoom receivers_;
  fast::WaitingRoom offerers_;
};

}  // namespace workerpool
