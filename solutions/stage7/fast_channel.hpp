// Stage 7: Channel's members and rules, with no lock and no system call unless somebody waits.
//
// A Ring holds the values and never waits. A WaitingRoom holds the threads that cannot go on, once
// their Patience has run out. FastChannel puts them together, in the shape of stage 2's Channel.
// At capacity 0 somebody always waits, and a HandOff does the work instead.
//
// Memory order rests on two arguments. An atomic operation that names no order is seq_cst.
//   [value]  A thread stores a slot's stamp, with release, after it has touched the value. The next
//            loads the stamp, with acquire, before it does. So they never touch it at once.
//   [wake]   One thread advances a counter, then looks for sleepers. Another counts itself as a
//            sleeper, then looks at the counters. All threads agree on one order of the seq_cst
//            operations, so at least one of the two sees the other. With release and acquire both
//            could miss, and the sleeper would never wake. So no sleeper relies on a stamp.
#pragma once

#include <semaphore.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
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
namespace fast {

// Cores pass memory around in lines of 64 bytes, often two at a time, so what different threads
// write is kept this far apart.
inline constexpr std::size_t kApart = 128;

// A bounded queue for any number of threads, after Dmitry Vyukov's. Values have positions 0,
// 1, 2... which go round and round the slots. A thread claims a position by advancing a counter,
// and that is the instant at which its call takes effect. The slot is then its own until it changes
// the stamp.
template <class T>
class Ring {
 public:
  using Position = std::uint64_t;

  struct Slot {
    std::atomic<std::uint64_t> stamp;
    std::optional<T> value;
  };

  // A power of two of slots, because a mask is much cheaper than a division.
  explicit Ring(std::size_t capacity)
      : capacity_(capacity), mask_(std::bit_ceil(capacity) - 1), slots_(mask_ + 1) {
    // Relaxed: whatever shows the new ring to another thread also orders these stores.
    for (Position p = 0; p <= mask_; ++p)
      slots_[p].stamp.store(vacant(p), std::memory_order_relaxed);
  }

  // It fails, and leaves `value` alone, if the ring is full or closed, or another thread is
  // quicker.
  bool try_push(T& value) {
    Position tail = tail_;
    // The slots beyond the capacity must stay vacant. Values leave in order, so the last one tells.
    const Position last_spare = tail + (mask_ + 1 - capacity_);
    if ((tail & kClosed) != 0 || !is_vacant(tail) || !is_vacant(last_spare)) return false;
    Slot& slot = slots_[tail & mask_];
    if (!tail_.compare_exchange_strong(tail, tail + 1)) return false;  // [wake]
    slot.value.emplace(std::move(value));
    slot.stamp.store(filled(tail), std::memory_order_release);  // [value]
    return true;
  }

  // It fails if the oldest value is not there yet, or another thread is quicker.
  bool try_pop(std::optional<T>& value) {
    Position head = head_;
    if (stamp_at(head) != filled(head)) return false;
    Slot& slot = slots_[head & mask_];
    if (!head_.compare_exchange_strong(head, head + 1)) return false;  // [wake]
    value.emplace(std::move(*slot.value));
    slot.value.reset();
    slot.stamp.store(vacant(head + mask_ + 1), std::memory_order_release);  // [value]
    return true;
  }

  // False if it was closed already. The flag is a bit of the tail, so no push can slip in after it.
  bool close() { return (tail_.fetch_or(kClosed) & kClosed) == 0; }  // [wake]
  bool closed() const { return (tail_ & kClosed) != 0; }
  bool drained() const { return tail_ == (head_ | kClosed); }

  std::size_t capacity() const { return capacity_; }
  std::size_t room() const { return capacity_ - size(); }
  std::size_t size() const {
    while (true) {
      const Position tail = tail_;  // [wake]
      const Position head = head_;  // [wake]
      // If the tail has stood still, both counts were true at the instant when the head was read.
      if (tail == tail_) return (tail & ~kClosed) - head;
    }
  }

 private:
  static constexpr Position kClosed = Position{1} << 63;

  // A stamp names the position that its slot serves now, and says whether the value is there.
  static std::uint64_t vacant(Position position) { return 2 * position; }
  static std::uint64_t filled(Position position) { return 2 * position + 1; }

  std::uint64_t stamp_at(Position position) const {
    return slots_[position & mask_].stamp.load(std::memory_order_acquire);  // [value]
  }
  bool is_vacant(Position position) const { return stamp_at(position) == vacant(position); }

  const std::size_t capacity_;
  const std::size_t mask_;
  std::vector<Slot> slots_;
  alignas(kApart) std::atomic<Position> tail_ = 0;
  alignas(kApart) std::atomic<Position> head_ = 0;
};

// A sleep and a wake-up cost as much as a thousand calls, so a thread first stays awake a little:
// it spins, in case its partner has a core, then yields, in case its partner needs this one. Either
// is given up where it does not pay. The atomics are relaxed, as they are hints that guard nothing.
class alignas(kApart) Patience {
 public:
  // In a large ring it looks less often. That lets a batch build up, and keeps the two sides from
  // fighting over one cache line.
  explicit Patience(std::size_t capacity)
      : pauses_per_look_(std::clamp<std::size_t>(capacity / 4, 1, kMostPausesPerLook)) {}

  template <class Done>
  bool spin_until(Done done) {
    const unsigned misses = misses_.load(std::memory_order_relaxed);
    const bool hit = (spinning_pays() || misses % kRetryEvery == 0) && spin(done);
    misses_.store(hit ? 0 : misses + 1, std::memory_order_relaxed);
    return hit;
  }

  template <class Done>
  bool yield_until(Done done) {
    for (unsigned turn = 0; turn < kMostYields; ++turn) {
      const Clock::time_point start = Clock::now();
      if (start < no_yield_before_.load(std::memory_order_relaxed)) break;
      std::this_thread::yield();
      // A busy thread keeps a yielded core for milliseconds. Beside one, sleeping is far quicker.
      const Clock::duration away = Clock::now() - start;
      if (away > kSlowYield)
        no_yield_before_.store(start + kPenalty * away, std::memory_order_relaxed);
      if (done()) return true;
    }
    return false;
  }

  // Before waking somebody. Only in a small ring, whose two sides go in step anyway.
  template <class Done>
  bool hesitate_until(Done done) const {
    return pauses_per_look_ == 1 && spinning_pays() && spin(done);
  }

  template <class Done>
  bool spin(Done done) const {
    for (std::size_t pauses = 0; pauses < kSpinPauses; pauses += pauses_per_look_) {
      for (std::size_t i = 0; i < pauses_per_look_; ++i) pause();
      if (done()) return true;
    }
    return false;
  }

 private:
  using Clock = std::chrono::steady_clock;

  static constexpr std::size_t kSpinPauses = 16;
  static constexpr std::size_t kMostPausesPerLook = 128;
  static constexpr std::size_t kMissBudget = 256;
  static constexpr unsigned kRetryEvery = 32;
  static constexpr unsigned kMostYields = 24;
  static constexpr std::chrono::microseconds kSlowYield{500};
  static constexpr int kPenalty = 32;

  // A large ring's spin is long, so it is given up after fewer misses in a row.
  bool spinning_pays() const {
    return misses_.load(std::memory_order_relaxed) * pauses_per_look_ < kMissBudget;
  }

  // Some tens of nanoseconds, in which the core leaves memory alone.
  static void pause() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("isb");
#endif
  }

  const std::size_t pauses_per_look_;
  std::atomic<unsigned> misses_ = 0;
  std::atomic<Clock::time_point> no_yield_before_;
};

// Senders that are ahead of slow receivers win a few slots with each spin, and so never give up a
// core that the receivers could use. They had better nap while the full ring is worked off.
class alignas(kApart) Throttle {
 public:
  template <class T>
  [[gnu::noinline]] void after_a_wait(const Ring<T>& ring) {
    if (ring.capacity() < kSmallestRing) return;
    // Relaxed: a hint that guards nothing.
    const unsigned streak =
        ring.room() < kFewSlots ? streak_.load(std::memory_order_relaxed) + 1 : 0;
    streak_.store(streak, std::memory_order_relaxed);
    if (streak <= kStreak) return;
    // Ever longer, until the receivers get through half of the ring in one nap.
    std::this_thread::sleep_for(kNap * std::min(streak - kStreak, kLongestNap));
    if (ring.room() > ring.capacity() / 2) streak_.store(0, std::memory_order_relaxed);
  }

 private:
  static constexpr std::size_t kSmallestRing = 512;  // a smaller one might run dry in one nap
  static constexpr std::size_t kFewSlots = 8;
  static constexpr unsigned kStreak = 32;
  static constexpr std::chrono::microseconds kNap{100};
  static constexpr unsigned kLongestNap = 16;  // times kNap

  std::atomic<unsigned> streak_ = 0;  // waits in a row that won only a few slots
};

// A semaphore to each sleeper, so that a wake-up reaches one chosen thread. It is POSIX's, because
// libstdc++ 12's can lose a wake-up, and yields without asking whether that pays.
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

 private:
  sem_t semaphore_;
};

// Waiters, linked through their own `next`, so that waiting allocates nothing. Its owner's mutex
// guards it. Only the thread that takes a waiter out may wake it, so each is woken once.
template <class Waiter>
class Line {
 public:
  void push_front(Waiter& waiter) { waiter.next = std::exchange(first_, &waiter); }
  void push_back(Waiter& waiter) { link_to(nullptr) = &waiter; }
  Waiter* pop() { return first_ == nullptr ? nullptr : std::exchange(first_, first_->next); }

  // False if it has been taken out already.
  bool remove(Waiter& waiter) {
    Waiter*& link = link_to(&waiter);
    if (link == nullptr) return false;
    link = waiter.next;
    return true;
  }

 private:
  Waiter*& link_to(const Waiter* waiter) {
    Waiter** link = &first_;
    while (*link != nullptr && *link != waiter) link = &(*link)->next;
    return *link;
  }

  Waiter* first_ = nullptr;
};

// Where threads wait until the ring's counters say `ready`. Wake-ups are a relay: while one woken
// thread is on its way nobody else is woken, and when it is done it wakes the next, if need be.
class WaitingRoom {
 public:
  explicit WaitingRoom(std::size_t capacity) : patience_(capacity) {}

  // Tries `done` until it returns true or `stop` ends the wait.
  template <class Ready, class Done>
  [[gnu::noinline]] void wait(const std::stop_token& stop, Ready ready, Done done) {
    bool has_baton = false;
    while (!patience_.spin_until(done) && !patience_.yield_until(done) && !stop.stop_requested()) {
      if (!ready()) {
        has_baton |= sleep(stop, ready);
      } else if (patience_.spin(done)) {
        break;
      } else {
        // A thread has claimed the slot, and lost its core before it changed the stamp. It may have
        // looked for sleepers already, as far as this core can tell, so no wake-up is sure to come.
        std::this_thread::sleep_for(kNap);
      }
      if (done()) break;
    }
    if (has_baton) wake_one(ready);
  }

  template <class Ready>
  void wake_one(Ready ready) {
    if (needs_waking()) hand_out_baton(ready);
  }

  void wake_all() {
    if (sleepers_ == 0) return;  // [wake]
    std::unique_lock lock(mutex_);
    Line<Guest> all = std::exchange(line_, {});
    sleepers_ = 0;
    lock.unlock();
    while (Guest* guest = all.pop()) guest->wake();
  }

 private:
  struct Guest : Sleeper {
    Guest* next = nullptr;
    bool has_baton = false;
  };

  static constexpr std::chrono::microseconds kNap{20};

  bool needs_waking() const { return sleepers_ > 0 && !baton_is_out_; }  // [wake]

  template <class Ready>
  [[gnu::noinline]] void hand_out_baton(Ready ready) {
    // If a thread that is awake gets there first, the sleepers can sleep on.
    if (!ready() || patience_.hesitate_until([&] { return !ready(); })) return;
    std::unique_lock lock(mutex_);
    if (!needs_waking()) return;
    Guest& guest = *line_.pop();
    --sleepers_;
    guest.has_baton = true;
    baton_is_out_ = true;
    // Unlock first: the sleeper may take over this core at once.
    lock.unlock();
    guest.wake();
  }

  // True if it was woken with the baton.
  template <class Ready>
  bool sleep(const std::stop_token& stop, Ready ready) {
    Guest self;
    {
      const std::lock_guard lock(mutex_);
      line_.push_front(self);
      ++sleepers_;  // [wake]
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
    // [wake] Whoever saw the baton out, and so woke nobody, had advanced its counter before this.
    if (self.has_baton) baton_is_out_ = false;
    return self.has_baton;
  }

  bool strike_off(Guest& guest) {
    const bool was_there = line_.remove(guest);
    if (was_there) --sleepers_;
    return was_there;
  }

  Patience patience_;
  std::atomic<std::size_t> sleepers_ = 0;
  std::atomic<bool> baton_is_out_ = false;
  std::mutex mutex_;
  Line<Guest> line_;
};

// A caller that finds a partner waiting moves the value for both of them and goes on, without
// waiting for the partner to get a core. Any other caller waits to be found.
template <class T>
class HandOff {
 public:
  Status send(T value, const std::stop_token& stop) {
    Caller self{.parcel = std::move(value)};
    meet(self, stop);
    if (!self.parcel) return Status::ok;
    const std::lock_guard lock(mutex_);
    return closed_ ? Status::closed : Status::cancelled;
  }

  std::optional<T> receive(const std::stop_token& stop) {
    Caller self;
    meet(self, stop);
    return std::move(self.parcel);
  }

  // False if it was closed already.
  bool close() {
    const std::lock_guard lock(mutex_);
    for (Line<Caller>* line : {&senders_, &receivers_}) {
      while (Caller* caller = line->pop()) caller->dismiss();
    }
    return !std::exchange(closed_, true);
  }

 private:
  enum class State : std::uint8_t { awake, asleep, dismissed };

  struct alignas(kApart) Caller {
    // The change of state hands the parcel back. A caller that was awake may be gone at once.
    void dismiss() {
      if (state.exchange(State::dismissed) == State::asleep) sleeper.wake();
    }

    std::optional<T> parcel = std::nullopt;  // a sender comes with a value, a receiver without
    Caller* next = nullptr;
    std::atomic<State> state = State::awake;
    Sleeper sleeper = {};
  };

  void meet(Caller& self, const std::stop_token& stop) {
    if (stop.stop_requested()) return;
    const bool sends = self.parcel.has_value();
    Patience& patience = sends ? senders_patience_ : receivers_patience_;
    // The mutex is held for nanoseconds, far less than a sleep on it would take.
    std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock && !patience.spin([&] { return lock.try_lock(); })) lock.lock();
    if (closed_) return;
    if (Caller* partner = (sends ? receivers_ : senders_).pop()) {
      lock.unlock();
      std::optional<T>& full = sends ? self.parcel : partner->parcel;
      (sends ? partner->parcel : self.parcel).emplace(std::move(*full));
      full.reset();
      return partner->dismiss();
    }
    // Senders are served in turn. Of the receivers, the latest is the likeliest to be awake.
    sends ? senders_.push_back(self) : receivers_.push_front(self);
    lock.unlock();

    const auto dismissed = [&] { return self.state == State::dismissed; };
    if (patience.spin_until(dismissed) || patience.yield_until(dismissed)) return;
    const std::stop_callback on_stop(stop, [&] {
      const std::lock_guard guard(mutex_);
      if ((sends ? senders_ : receivers_).remove(self)) self.dismiss();
    });
    if (self.state.exchange(State::asleep) == State::awake) self.sleeper.sleep();
  }

  Patience senders_patience_{0};
  Patience receivers_patience_{0};
  std::mutex mutex_;
  Line<Caller> senders_;
  Line<Caller> receivers_;
  bool closed_ = false;
};

}  // namespace fast

// Tokens come by reference: each copy would write to a count that all the token's users share.
template <class T>
class FastChannel {
 public:
  explicit FastChannel(std::size_t capacity = 0)
      : hand_off_(capacity == 0 ? std::make_unique<fast::HandOff<T>>() : nullptr),
        oversized_(capacity > kLargestRing ? std::make_unique<Channel<T>>(capacity) : nullptr),
        ring_(hand_off_ || oversized_ ? 1 : capacity),
        senders_(capacity),
        receivers_(capacity) {}

  Status send(T value, const std::stop_token& stop = {}) {
    if (oversized_) return oversized_->send(std::move(value), stop);
    if (hand_off_) return hand_off_->send(std::move(value), stop);
    if (stop.stop_requested()) return refusal();
    bool sent = false;
    const auto done = [&] { return (sent = ring_.try_push(value)) || ring_.closed(); };
    const bool waits = !done();
    if (waits) senders_.wait(stop, can_send(), done);
    if (!sent) return refusal();
    receivers_.wake_one(can_receive());
    if (waits) throttle_.after_a_wait(ring_);
    return Status::ok;
  }

  std::optional<T> receive(const std::stop_token& stop = {}) {
    if (oversized_) return oversized_->receive(stop);
    if (hand_off_) return hand_off_->receive(stop);
    if (stop.stop_requested()) return std::nullopt;
    std::optional<T> value;
    const auto done = [&] { return ring_.try_pop(value) || ring_.drained(); };
    if (!done()) receivers_.wait(stop, can_receive(), done);
    if (value) senders_.wake_one(can_send());
    return value;
  }

  void close() {
    if (oversized_) return oversized_->close();
    const bool is_first = hand_off_ ? hand_off_->close() : ring_.close();
    if (!is_first) throw std::logic_error("the channel is already closed");
    senders_.wake_all();
    receivers_.wake_all();
  }

  std::size_t size() const { return oversized_ ? oversized_->size() : ring_.size(); }

 private:
  // A ring takes all its memory at once. Beyond 8 MiB stage 2's channel, which grows, stands in.
  static constexpr std::size_t kLargestRing = (8 << 20) / sizeof(typename fast::Ring<T>::Slot);

  auto can_send() const {
    return [this] { return ring_.room() > 0 || ring_.closed(); };
  }
  auto can_receive() const {
    return [this] { return ring_.size() > 0 || ring_.closed(); };
  }

  Status refusal() const { return ring_.closed() ? Status::closed : Status::cancelled; }

  const std::unique_ptr<fast::HandOff<T>> hand_off_;
  const std::unique_ptr<Channel<T>> oversized_;
  fast::Ring<T> ring_;
  fast::WaitingRoom senders_;
  fast::WaitingRoom receivers_;
  fast::Throttle throttle_;
};

}  // namespace workerpool
