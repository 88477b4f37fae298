// The thread ends after two signals. The destructor wakes it through the process, knowing its own
// signal by its value, and sweeps up what is pending before it restores the mask.
#pragma once

#include <signal.h>
#include <unistd.h>

#include <future>
#include <stop_token>

namespace workerpool {

class StopSignals {
 public:
  StopSignals() {
    sigemptyset(&both_);
    sigaddset(&both_, SIGINT);
    sigaddset(&both_, SIGTERM);
    sigprocmask(SIG_BLOCK, &both_, &old_mask_);
    try {
      watcher_ = std::async(std::launch::async, [this] {
        if (came_from_outside()) first_.request_stop();
        if (first_.stop_requested() && came_from_outside()) second_.request_stop();
      });
    } catch (...) {
      sigprocmask(SIG_SETMASK, &old_mask_, nullptr);
      throw;
    }
  }

  ~StopSignals() {
    // Both kinds, since one may merge with a signal from outside that is pending.
    for (const int number : {SIGINT, SIGTERM}) sigqueue(getpid(), number, {.sival_ptr = this});
    watcher_.get();
    const timespec no_wait{};
    while (sigtimedwait(&both_, nullptr, &no_wait) > 0) continue;
    sigprocmask(SIG_SETMASK, &old_mask_, nullptr);
  }

  std::stop_token first() const { return first_.get_token(); }
  std::stop_token second() const { return second_.get_token(); }

 private:
  bool came_from_outside() const {
    siginfo_t information{};
    while (sigwaitinfo(&both_, &information) < 0) continue;
    return information.si_code != SI_QUEUE || information.si_value.sival_ptr != this;
  }

  sigset_t both_{};
  sigset_t old_mask_{};
  std::stop_source first_;
  std::stop_source second_;
  std::future<void> watcher_;
};

}  // namespace workerpool
