// Style: one atomic word holds the head, the count and the closed flag. Sleepers line up under a
// mutex, each on an atomic of its own, and a flag says whether the line has anybody in it.
#pragma once

#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <list>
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

template <class T>
class FastChannel {
 public:
  explicit FastChannel(std::size_t capacity = 0) : capacity_(capacity) {
    if (capacity == 0 || capacity > 4096) {
      plain_ = std::make_unique<Channel<T>>(capacity);
      return;
    }
    cells_ = std::vector<Cell>(std::bit_ceil(capacity));
    for (std::uint32_t i = 0; i < cells_.size(); ++i) cells_[i].stamp = 2 * i;
  }

  Status send(T value, std::stop_token stop = {}) {
    if (plain_) return plain_->send(std::move(value), stop);
    const auto can_go_on = [this](State state) { return state.closed || state.count < capacity_; };
    const bool stopped_before = stop.stop_requested();
    State state = state_;
    while (true) {
      if (state.closed) return Status::closed;
      if (stopped_before) return Status::cancelled;
      if (state.count == capacity_) {
        if (stop.stop_requested()) return state_.load().closed ? Status::closed : Status::cancelled;
        senders_.wait([&] { return can_go_on(state_); }, stop);
        state = state_;
      } else if (state_.compare_exchange_weak(state, state.after(0, 1))) {
        break;
      }
    }
    const std::uint32_t ticket = state.head + state.count;
    Cell& cell = await_cell(ticket, 2 * ticket);
    cell.value.emplace(std::move(value));
    cell.stamp = 2 * ticket + 1;
    receivers_.wake(1);
    return Status::ok;
  }

  std::optional<T> receive(std::stop_token stop = {}) {
    if (plain_) return plain_->receive(stop);
    const auto can_go_on = [](State state) { return state.closed || state.count > 0; };
    if (stop.stop_requested()) return std::nullopt;
    State state = state_;
    while (state.count == 0 || !state_.compare_exchange_weak(state, state.after(1, -1))) {
      if (state.count > 0) continue;
      if (state.closed || stop.stop_requested()) return std::nullopt;
      receivers_.wait([&] { return can_go_on(state_); }, stop);
      state = state_;
    }
    Cell& cell = await_cell(state.head, 2 * state.head + 1);
    std::optional<T> value(std::move(cell.value));
    cell.value.reset();
    cell.stamp = static_cast<std::uint32_t>(2 * (state.head + cells_.size()));
    senders_.wake(1);
    return value;
  }

  void close() {
    if (plain_) return plain_->close();
    State state = state_;
    do {
      if (state.closed) throw std::logic_error("closed twice");
    } while (!state_.compare_exchange_weak(state, {state.head, state.count, 1}));
    senders_.wake(SIZE_MAX);
    receivers_.wake(SIZE_MAX);
  }

  std::size_t size() const { return plain_ ? plain_->size() : state_.load().count; }

 private:
  struct alignas(8) State {
    std::uint32_t head;
    std::uint16_t count;
    std::uint16_t closed;

    State after(int taken, int added) const {
      return {head + taken, static_cast<std::uint16_t>(count + added), closed};
    }
  };

  struct Cell {
    std::atomic<std::uint32_t> stamp;
    std::optional<T> value;
  };

  class Line {
   public:
    template <class Ready>
    void wait(Ready ready, const std::stop_token& stop) {
      std::atomic<int> bell = 0;
      {
        const std::lock_guard lock(mutex_);
        bells_.push_back(&bell);
        occupied_ = true;
      }
      if (!ready()) {
        const std::stop_callback on_stop(stop, [&] { ring(bell); });
        bell.wait(0);
      }
      const std::lock_guard lock(mutex_);
      bells_.remove(&bell);
      occupied_ = !bells_.empty();
    }

    void wake(std::size_t most) {
      if (!occupied_) return;
      const std::lock_guard lock(mutex_);
      for (; most > 0 && !bells_.empty(); --most) {
        ring(*bells_.front());
        bells_.pop_front();
      }
      occupied_ = !bells_.empty();
    }

   private:
    static void ring(std::atomic<int>& bell) {
      bell = 1;
      bell.notify_one();
    }

    std::mutex mutex_;
    std::list<std::atomic<int>*> bells_;
    std::atomic<bool> occupied_ = false;
  };

  // The cell's previous user has its ticket already, and only a move left to do.
  Cell& await_cell(std::uint32_t ticket, std::uint32_t stamp) {
    Cell& cell = cells_[ticket % cells_.size()];
    while (cell.stamp != stamp) std::this_thread::yield();
    return cell;
  }

  const std::size_t capacity_;
  std::unique_ptr<Channel<T>> plain_;
  std::vector<Cell> cells_;
  std::atomic<State> state_ = State{0, 0, 0};
  Line senders_;
  Line receivers_;
};

}  // namespace workerpool
