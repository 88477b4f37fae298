// Style: the timer is a pthread condition variable on CLOCK_MONOTONIC, with its deadline from
// clock_gettime.
#pragma once

#include <pthread.h>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdint>
#include <ctime>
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
      timer_ = std::jthread([this, deadline = after(timeout)] { expire_at(deadline); });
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

  static timespec after(Clock::duration timeout) {
    const std::int64_t total = std::chrono::nanoseconds(timeout).count();
    timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    time.tv_nsec += total % 1'000'000'000;
    time.tv_sec += total / 1'000'000'000 + time.tv_nsec / 1'000'000'000;
    time.tv_nsec %= 1'000'000'000;
    return time;
  }

  void expire_at(timespec deadline) {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_t alarm;
    pthread_cond_init(&alarm, &attributes);
    pthread_condattr_destroy(&attributes);
    bool stopped = false;
    {
      const std::stop_callback wake(token(), [&] {
        pthread_mutex_lock(&mutex);
        stopped = true;
        pthread_cond_signal(&alarm);
        pthread_mutex_unlock(&mutex);
      });
      pthread_mutex_lock(&mutex);
      while (!stopped && pthread_cond_timedwait(&alarm, &mutex, &deadline) != ETIMEDOUT) {
      }
      pthread_mutex_unlock(&mutex);
    }
    pthread_cond_destroy(&alarm);
    pthread_mutex_destroy(&mutex);
    stop(Cause::deadline_exceeded);
  }

  // The last two call stop() from other threads, so they are made last and destroyed first.
  std::atomic<Cause> cause_ = Cause::none;
  std::stop_source source_;
  std::stop_callback<std::function<void()>> link_;
  std::jthread timer_;
};

}  // namespace workerpool
