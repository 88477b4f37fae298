// Style: one thread takes both signals with sigwaitinfo. A signal aimed at that thread alone ends
// it.
#pragma once

#include <pthread.h>
#include <signal.h>
#include <unistd.h>
#include <atomic>
#include <stop_token>
#include <thread>

namespace workerpool {

class StopSignals {
 public:
  StopSignals() {
    sigemptyset(&both_);
    sigaddset(&both_, SIGINT);
    sigaddset(&both_, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &both_, &old_mask_);
    try {
      thread_ = std::thread([this] { watch(); });
    } catch (...) {
      pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr);
      throw;
    }
  }

  ~StopSignals() {
    quit_.store(true);
    pthread_kill(thread_.native_handle(), SIGINT);
    thread_.join();
    pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr);
  }

  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

  std::stop_token first() const { return first_.get_token(); }
  std::stop_token second() const { return second_.get_token(); }

 private:
  void watch() {
    while (!quit_.load()) {
      siginfo_t info{};
      if (sigwaitinfo(&both_, &info) < 0) continue;
      if (quit_.load()) return;
      if (!first_.request_stop()) second_.request_stop();
    }
  }

  std::stop_source first_;
  std::stop_source second_;
  sigset_t both_{};
  sigset_t old_mask_{};
  std::atomic<bool> quit_{false};
  std::thread thread_;
};

}  // namespace workerpool
