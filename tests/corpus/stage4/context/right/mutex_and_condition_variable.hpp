// Style: a mutex guards the cause, and a std::thread waits for one on a plain condition_variable.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <thread>
#include <utility>

#include "types.hpp"

namespace workerpool {

class Context {
 public:
  explicit Context(std::stop_token parent = {}) : link_(std::move(parent), Cancel{this}) {}

  Context(std::stop_token parent, std::chrono::steady_clock::duration timeout)
      : link_(std::move(parent), Cancel{this}) {
    if (timeout.count() <= 0) {
      finish(Cause::deadline_exceeded);
      return;
    }
    const Clock::time_point now = Clock::now();
    if (timeout >= Clock::time_point::max() - now || source_.stop_requested()) return;
    timer_ = std::thread(&Context::watch, this, now + timeout);
  }

  ~Context() {
    cancel();
    if (timer_.joinable()) timer_.join();
  }

  void cancel() { finish(Cause::cancelled); }
  std::stop_token token() const { return source_.get_token(); }

  Cause cause() const {
    const std::scoped_lock lock(mutex_);
    return cause_;
  }

 private:
  using Clock = std::chrono::steady_clock;

  struct Cancel {
    Context* context;
    void operator()() const { context->cancel(); }
  };

  void finish(Cause why) {
    {
      const std::scoped_lock lock(mutex_);
      if (cause_ == Cause::none) cause_ = why;
    }
    finished_.notify_one();
    source_.request_stop();  // unlocked, because callbacks may come back here
  }

  void watch(Clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    if (finished_.wait_until(lock, deadline, [this] { return cause_ != Cause::none; })) return;
    lock.unlock();
    finish(Cause::deadline_exceeded);
  }

  mutable std::mutex mutex_;
  std::condition_variable finished_;
  Cause cause_ = Cause::none;
  std::stop_source source_;
  std::stop_callback<Cancel> link_;
  std::thread timer_;
};

}  // namespace workerpool
