// Style: a handler that only counts. The signals are let in only while our thread is inside ppoll.
#pragma once

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <stop_token>
#include <system_error>
#include <thread>

namespace workerpool {

class StopSignals {
 public:
  StopSignals() : quit_(eventfd(0, EFD_CLOEXEC)) {
    if (quit_ < 0) throw std::system_error(errno, std::generic_category(), "eventfd");
    seen_ = 0;
    struct sigaction action {};
    action.sa_handler = &on_signal;
    sigemptyset(&action.sa_mask);
    sigaddset(&action.sa_mask, SIGINT);
    sigaddset(&action.sa_mask, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &action.sa_mask, &old_mask_);
    sigaction(SIGINT, &action, &old_int_);
    sigaction(SIGTERM, &action, &old_term_);
    try {
      thread_ = std::thread([this] { listen(); });
    } catch (...) {
      put_back();
      throw;
    }
  }

  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

  ~StopSignals() {
    eventfd_write(quit_, 1);
    thread_.join();
    put_back();
  }

  std::stop_token first() const { return first_.get_token(); }
  std::stop_token second() const { return second_.get_token(); }

 private:
  // Runs on one thread only, with both signals blocked.
  static void on_signal(int) {
    if (seen_.load() < 2) seen_.fetch_add(1);
  }

  void listen() {
    sigset_t open = old_mask_;
    sigdelset(&open, SIGINT);
    sigdelset(&open, SIGTERM);
    for (;;) {
      pollfd quit{quit_, POLLIN, 0};
      if (ppoll(&quit, 1, nullptr, &open) > 0) return;
      const int seen = seen_.load();
      if (seen >= 1) first_.request_stop();
      if (seen >= 2) second_.request_stop();
    }
  }

  void put_back() {
    sigaction(SIGINT, &old_int_, nullptr);
    sigaction(SIGTERM, &old_term_, nullptr);
    pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr);
    close(quit_);
  }

  static_assert(std::atomic<int>::is_always_lock_free);
  static inline std::atomic<int> seen_ = 0;

  const int quit_;
  sigset_t old_mask_;
  struct sigaction old_int_ {};
  struct sigaction old_term_ {};
  std::stop_source first_;
  std::stop_source second_;
  std::thread thread_;
};

}  // namespace workerpool
