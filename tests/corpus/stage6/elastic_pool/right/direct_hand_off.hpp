// A job goes straight to an idle worker, each of which has a condition variable of its own. A
// thread_local marks the pool's threads, and only the destructor joins them.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <queue>
#include <stdexcept>
#include <stop_token>
#include <system_error>
#include <thread>
#include <utility>

#include "types.hpp"

namespace workerpool {

template <class T>
class ElasticPool {
 public:
  explicit ElasticPool(std::size_t capacity,
                       std::function<void(std::exception_ptr)> on_error = nullptr)
      : capacity_(capacity), on_error_(std::move(on_error)) {
    if (capacity == 0) throw std::invalid_argument("capacity");
  }

  ~ElasticPool() {
    stop();
    for (Seat& seat : seats_) seat.thread.join();
  }

  std::optional<WorkerId> add_worker(std::function<void(T)> run) {
    const std::lock_guard lock(mutex_);
    if (closed_) return std::nullopt;
    std::list<Seat> fresh(1);
    Seat& seat = fresh.front();
    seat.id = seats_.size();
    seat.run = std::move(run);
    seat.thread = std::thread([this, &seat] { serve(seat); });
    seats_.splice(seats_.end(), fresh);
    ++alive_;
    return seat.id;
  }

  bool remove_worker(WorkerId id) {
    const std::lock_guard lock(mutex_);
    for (Seat& seat : seats_) {
      if (seat.id != id || seat.dismissed) continue;
      dismiss(seat);
      return true;
    }
    return false;
  }

  Status delegate(T job, std::stop_token stop = {}) {
    const std::stop_callback wake(stop, [this] {
      const std::lock_guard lock(mutex_);
      changed_.notify_all();
    });
    std::unique_lock lock(mutex_);
    changed_.wait(lock,
                  [&] { return closed_ || stop.stop_requested() || queue_.size() < capacity_; });
    if (closed_) return Status::closed;
    if (stop.stop_requested()) return Status::cancelled;
    if (idle_.empty()) {
      queue_.push(std::move(job));
    } else {
      idle_.back()->job.emplace(std::move(job));
      idle_.back()->bell.notify_one();
      idle_.pop_back();
    }
    return Status::ok;
  }

  void request_stop() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    while (!idle_.empty()) dismiss(*idle_.front());
    changed_.notify_all();
  }

  std::size_t stop() {
    if (employer == this) {
      throw std::system_error(std::make_error_code(std::errc::resource_deadlock_would_occur));
    }
    request_stop();
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return alive_ == 0; });
    for (; !queue_.empty(); queue_.pop()) ++dropped_;
    return dropped_;
  }

 private:
  struct Seat {
    WorkerId id = 0;
    std::function<void(T)> run;
    std::optional<T> job;
    bool dismissed = false;
    std::condition_variable bell;
    std::thread thread;
  };

  void dismiss(Seat& seat) {
    seat.dismissed = true;
    idle_.remove(&seat);
    seat.bell.notify_one();
  }

  void serve(Seat& seat) {
    employer = this;
    std::unique_lock lock(mutex_);
    while (!seat.dismissed) {
      if (!queue_.empty()) {
        seat.job.emplace(std::move(queue_.front()));
        queue_.pop();
        changed_.notify_all();
      } else if (!closed_) {
        idle_.push_back(&seat);
        seat.bell.wait(lock, [&] { return seat.job || seat.dismissed; });
      }
      if (!seat.job) break;
      lock.unlock();
      perform(seat);
      lock.lock();
      seat.job.reset();
    }
    --alive_;
    changed_.notify_all();
  }

  void perform(Seat& seat) {
    try {
      seat.run(std::move(*seat.job));
    } catch (...) {
      if (!on_error_) throw;
      on_error_(std::current_exception());
    }
  }

  static inline thread_local const ElasticPool* employer = nullptr;

  const std::size_t capacity_;
  const std::function<void(std::exception_ptr)> on_error_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::queue<T> queue_;
  std::list<Seat> seats_;
  std::list<Seat*> idle_;
  std::size_t alive_ = 0;
  std::size_t dropped_ = 0;
  bool closed_ = false;
};

}  // namespace workerpool
