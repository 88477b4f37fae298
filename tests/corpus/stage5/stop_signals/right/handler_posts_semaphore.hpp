// The handlers come first, then the thread, and the caller's mask last. A handler calls sem_post.
#pragma once

#include <semaphore.h>
#include <signal.h>

#include <atomic>
#include <stop_token>
#include <thread>

namespace workerpool {

class StopSignals {
 public:
  StopSignals() {
    sem_init(&arrivals_, 0, 0);
    sigemptyset(&both_);
    sigaddset(&both_, SIGINT);
    sigaddset(&both_, SIGTERM);
    struct sigaction action {};
    action.sa_sigaction = [](int, siginfo_t*, void*) { sem_post(&arrivals_); };
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGINT, &action, &old_interrupt_);
    sigaction(SIGTERM, &action, &old_terminate_);
    try {
      thread_ = std::thread([this] { watch(); });
    } catch (...) {
      restore_actions();
      throw;
    }
    pthread_sigmask(SIG_BLOCK, &both_, &old_mask_);
  }

  ~StopSignals() {
    leaving_ = true;
    sem_post(&arrivals_);
    thread_.join();
    restore_actions();
    pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr);
  }

  std::stop_token first() const { return first_.get_token(); }
  std::stop_token second() const { return second_.get_token(); }

 private:
  void watch() {
    pthread_sigmask(SIG_UNBLOCK, &both_, nullptr);
    for (int count = 1;; ++count) {
      while (sem_wait(&arrivals_) != 0) continue;
      if (leaving_) return;
      (count == 1 ? first_ : second_).request_stop();
    }
  }

  void restore_actions() {
    sigaction(SIGINT, &old_interrupt_, nullptr);
    sigaction(SIGTERM, &old_terminate_, nullptr);
    sem_destroy(&arrivals_);
  }

  static inline sem_t arrivals_;
  sigset_t both_{};
  sigset_t old_mask_{};
  struct sigaction old_interrupt_ {};
  struct sigaction old_terminate_ {};
  std::atomic<bool> leaving_ = false;
  std::stop_source first_;
  std::stop_source second_;
  std::thread thread_;
};

}  // namespace workerpool
