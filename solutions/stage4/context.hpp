// Stage 4: a stop token with a parent, an optional time-out and a cause.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>
#include <utility>

#include "types.hpp"

namespace workerpool {

class Context {
 public:
  explicit Context(std::stop_token parent = {}) : link_(std::move(parent), [this] { cancel(); }) {}

  // Links to the parent first, so that a parent which has already stopped is the cause.
  Context(std::stop_token parent, std::chrono::steady_clock::duration timeout)
      : Context(std::move(parent)) {
    const Clock::time_point now = Clock::now();
    if (timeout <= Clock::duration::zero()) {
      stop(Cause::deadline_exceeded);
    } else if (timeout < Clock::time_point::max() - now) {  // or the sum would wrap into the past
      timer_ = std::jthread([this, deadline = now + timeout] { expire_at(deadline); });
    }
  }

  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  // Stopping the token also wakes the timer, which its jthread then joins.
  ~Context() { cancel(); }

  void cancel() { stop(Cause::cancelled); }
  std::stop_token token() const { return source_.get_token(); }
  Cause cause() const { return cause_.load(); }

 private:
  using Clock = std::chrono::steady_clock;

  // No lock: request_stop runs callbacks, and these may call cause() or cancel().
  void stop(Cause why) {
    // The cause first, so that whoever sees the stop finds one.
    Cause unset = Cause::none;
    cause_.compare_exchange_strong(unset, why);
    // Even if another caller won, since it may not have stopped the token yet.
    source_.request_stop();
  }

  void expire_at(Clock::time_point deadline) {
    // Only the token or the clock ends this wait, so nobody else needs these two.
    std::mutex mutex;
    std::condition_variable_any alarm;
    std::unique_lock lock(mutex);
    alarm.wait_until(lock, token(), deadline, [] { return false; });
    // If it was the token, a cause is set already and stays.
    stop(Cause::deadline_exceeded);
  }

  // The last two call stop() from other threads, so they are made last and destroyed first.
  std::atomic<Cause> cause_ = Cause::none;
  std::stop_source source_;
  std::stop_callback<std::function<void()>> link_;
  std::jthread timer_;
};

}  // namespace workerpool
