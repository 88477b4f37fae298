// Style: the link and the timer share a state on the heap. The timer waits on its jthread's own
// token until a saturated deadline, and the cause shows only once the token has stopped.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <thread>
#include <utility>

#include "types.hpp"

namespace workerpool {

class Context {
 public:
  explicit Context(std::stop_token parent = {})
      : link_(std::move(parent), [state = state_] { state->finish(Cause::cancelled); }) {}

  Context(std::stop_token parent, std::chrono::steady_clock::duration timeout)
      : Context(std::move(parent)) {
    if (timeout <= Clock::duration::zero()) {
      state_->finish(Cause::deadline_exceeded);
      return;
    }
    const Clock::time_point now = Clock::now();
    const Clock::time_point deadline = now + std::min(timeout, Clock::time_point::max() - now);
    timer_ = std::jthread([state = state_, deadline](std::stop_token dismissed) {
      if (sleep_until(deadline, dismissed)) state->finish(Cause::deadline_exceeded);
    });
  }

  ~Context() { cancel(); }

  void cancel() { state_->finish(Cause::cancelled); }
  std::stop_token token() const { return state_->source.get_token(); }
  Cause cause() const {
    return state_->source.stop_requested() ? state_->cause.load() : Cause::none;
  }

 private:
  using Clock = std::chrono::steady_clock;

  struct State {
    void finish(Cause why) {
      Cause expected = Cause::none;
      while (expected == Cause::none && !cause.compare_exchange_weak(expected, why)) {
      }
      source.request_stop();
    }

    std::atomic<Cause> cause{Cause::none};
    std::stop_source source;
  };

  // False if the token cut the sleep short.
  static bool sleep_until(Clock::time_point deadline, const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any alarm;
    std::unique_lock lock(mutex);
    const auto never = [] { return false; };
    if (deadline == Clock::time_point::max()) {
      alarm.wait(lock, stop, never);
    } else {
      alarm.wait_until(lock, stop, deadline, never);
    }
    return !stop.stop_requested();
  }

  const std::shared_ptr<State> state_ = std::make_shared<State>();
  std::stop_callback<std::function<void()>> link_;
  std::jthread timer_;
};

}  // namespace workerpool
