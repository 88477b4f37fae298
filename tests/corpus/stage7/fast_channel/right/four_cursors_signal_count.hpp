// Style: four cursors chase one another round a ring: reserved >= published >= taken >= freed.
// Whoever finishes with a cell marks it, and helps the cursor over all the marked cells. Sleepers
// share a condition variable, and the wake-ups under way are counted.
#pragma once

#include <atomic>
#include <bit>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <utility>

#include "channel.hpp"
#include "types.hpp"

namespace workerpool {

template <class T>
class FastChannel {
 public:
  explicit FastChannel(std::size_t capacity = 0) : capacity_(capacity) {
    if (capacity == 0 || capacity > 4096) {
      fallback_ = std::make_unique<Channel<T>>(capacity);
    } else {
      mask_ = std::bit_ceil(capacity) - 1;
      cells_ = std::make_unique<Cell[]>(mask_ + 1);
    }
  }

  Status send(T value, std::stop_token stop = {}) {
    if (fallback_) return fallback_->send(std::move(value), stop);
    if (stop.stop_requested()) return refusal();
    Position position = 0;
    while (!reserve(position)) {
      if (closed() || stop.stop_requested()) {
        offer_room();
        return refusal();
      }
      room_.wait(stop, [this] { return sender_can_go(); });
    }
    Cell& cell = cells_[position & mask_];
    cell.value.emplace(std::move(value));
    cell.filled = position + 1;
    advance(published_, &Cell::filled);
    offer_values();
    offer_room();
    return Status::ok;
  }

  std::optional<T> receive(std::stop_token stop = {}) {
    if (fallback_) return fallback_->receive(stop);
    if (stop.stop_requested()) return std::nullopt;
    Position position = 0;
    while (!take(position)) {
      if (finished() || stop.stop_requested()) {
        offer_values();
        return std::nullopt;
      }
      values_.wait(stop, [this] { return receiver_can_go(); });
    }
    Cell& cell = cells_[position & mask_];
    std::optional<T> value(std::in_place, std::move(*cell.value));
    cell.value.reset();
    cell.emptied = position + 1;
    advance(freed_, &Cell::emptied);
    offer_room();
    offer_values();
    return value;
  }

  void close() {
    if (fallback_) return fallback_->close();
    if (reserved_.fetch_or(kClosed) & kClosed) throw std::logic_error("already closed");
    // Each waiter that leaves wakes the next.
    offer_room();
    offer_values();
  }

  std::size_t size() const {
    if (fallback_) return fallback_->size();
    Position taken = taken_;
    for (;;) {
      const Position reserved = reserved_ & ~kClosed;
      const Position again = taken_;
      if (again == taken) return reserved - taken;
      taken = again;
    }
  }

 private:
  using Position = std::uint64_t;
  using Cursor = std::atomic<Position>;
  static constexpr Position kClosed = Position{1} << 63;

  struct Cell {
    Cursor filled{0};
    Cursor emptied{0};
    std::optional<T> value;
  };

  // `unsignalled_ + signals_` is the number of threads inside `wait`.
  class Gate {
   public:
    template <class Ready>
    void wait(const std::stop_token& stop, Ready ready) {
      std::unique_lock lock(mutex_);
      ++unsignalled_;
      changed_.wait(lock, stop, [&] { return signals_ > 0 || ready(); });
      if (signals_ > 0) {
        --signals_;
      } else {
        --unsignalled_;
      }
    }

    bool wanted() const { return unsignalled_ > 0; }

    void signal() {
      {
        const std::lock_guard lock(mutex_);
        if (unsignalled_ == 0) return;
        --unsignalled_;
        ++signals_;
      }
      changed_.notify_one();
    }

   private:
    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::atomic<int> unsignalled_{0};
    int signals_ = 0;
  };

  bool reserve(Position& position) {
    position = reserved_;
    while (!(position & kClosed) && position < freed_ + capacity_) {
      if (reserved_.compare_exchange_weak(position, position + 1)) return true;
    }
    return false;
  }

  bool take(Position& position) {
    position = taken_;
    while (position < published_) {
      if (taken_.compare_exchange_weak(position, position + 1)) return true;
    }
    return false;
  }

  void advance(Cursor& cursor, Cursor Cell::*mark) {
    Position next = cursor;
    while ((cells_[next & mask_].*mark).load() > next) {
      if (cursor.compare_exchange_weak(next, next + 1)) ++next;
    }
  }

  bool closed() const { return (reserved_ & kClosed) != 0; }
  Status refusal() const { return closed() ? Status::closed : Status::cancelled; }

  bool finished() const {
    const Position reserved = reserved_;
    return (reserved & kClosed) && taken_ == (reserved & ~kClosed);
  }

  bool has_value() const {
    const Position taken = taken_;
    return taken < published_;
  }

  bool receiver_can_go() const { return has_value() || finished(); }

  bool sender_can_go() const {
    const Position reserved = reserved_;
    return (reserved & kClosed) || reserved < freed_ + capacity_;
  }

  void offer_values() {
    if (values_.wanted() && receiver_can_go()) values_.signal();
  }

  void offer_room() {
    if (room_.wanted() && sender_can_go()) room_.signal();
  }

  const std::size_t capacity_;
  std::size_t mask_ = 0;
  std::unique_ptr<Cell[]> cells_;
  std::unique_ptr<Channel<T>> fallback_;
  Cursor reserved_{0};
  Cursor published_{0};
  Cursor taken_{0};
  Cursor freed_{0};
  Gate room_;
  Gate values_;
};

}  // namespace workerpool
