// Stage 5: SIGINT and SIGTERM as two stop tokens.
#pragma once

#include <pthread.h>
#include <signal.h>

#include <stop_token>
#include <thread>

namespace workerpool {

class StopSignals {
 public:
  StopSignals() : watcher_([this](std::stop_token leaving) { watch(leaving); }) {}

  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

  ~StopSignals() {
    // In this order, so that the watcher does not count its wake-up call.
    watcher_.request_stop();
    // Only a signal ends sigwait. This one is for the watcher alone, and goes when that thread
    // does.
    pthread_kill(watcher_.native_handle(), SIGINT);
  }

  std::stop_token first() const { return first_.get_token(); }
  std::stop_token second() const { return second_.get_token(); }

 private:
  // A member of its own, so that the mask also comes back if the watcher cannot start.
  class Blocked {
   public:
    Blocked() {
      sigemptyset(&signals_);
      sigaddset(&signals_, SIGINT);
      sigaddset(&signals_, SIGTERM);
      pthread_sigmask(SIG_BLOCK, &signals_, &old_mask_);
    }
    Blocked(const Blocked&) = delete;
    Blocked& operator=(const Blocked&) = delete;
    ~Blocked() { pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr); }

    void wait_for_one() const {
      int number = 0;
      sigwait(&signals_, &number);
    }

   private:
    sigset_t signals_{};
    sigset_t old_mask_{};
  };

  // It goes on after the second signal. A third, left pending, would strike once it is unblocked.
  void watch(const std::stop_token& leaving) {
    while (true) {
      blocked_.wait_for_one();
      if (leaving.stop_requested()) return;
      (first_.stop_requested() ? second_ : first_).request_stop();
    }
  }

  // The watcher is last: it inherits the mask, and is joined before the mask is restored.
  Blocked blocked_;
  std::stop_source first_;
  std::stop_source second_;
  std::jthread watcher_;
};

}  // namespace workerpool
