// A handler writes a byte to a pipe. Only the thread that reads the pipe lets the signals in.
#pragma once

#include <signal.h>
#include <unistd.h>

#include <array>
#include <cerrno>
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
    pipe(pipe_.data());
    struct sigaction action {};
    action.sa_handler = on_signal;
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, &old_interrupt_);
    sigaction(SIGTERM, &action, &old_terminate_);
    try {
      thread_ = std::thread([this] { watch(); });
    } catch (...) {
      undo();
      throw;
    }
  }

  ~StopSignals() {
    write(pipe_[1], "q", 1);
    thread_.join();
    undo();
  }

  std::stop_token first() const { return first_.get_token(); }
  std::stop_token second() const { return second_.get_token(); }

 private:
  static void on_signal(int /*number*/) {
    const int old_errno = errno;
    write(pipe_[1], "s", 1);
    errno = old_errno;
  }

  static char next_byte() {
    char byte = 0;
    while (read(pipe_[0], &byte, 1) < 0 && errno == EINTR) continue;
    return byte;
  }

  void watch() {
    pthread_sigmask(SIG_UNBLOCK, &both_, nullptr);
    while (next_byte() == 's') {
      if (!first_.request_stop()) second_.request_stop();
    }
  }

  void undo() {
    sigaction(SIGINT, &old_interrupt_, nullptr);
    sigaction(SIGTERM, &old_terminate_, nullptr);
    pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr);
    for (const int end : pipe_) close(end);
  }

  static inline std::array<int, 2> pipe_{};
  sigset_t both_{};
  sigset_t old_mask_{};
  struct sigaction old_interrupt_ {};
  struct sigaction old_terminate_ {};
  std::stop_source first_;
  std::stop_source second_;
  std::thread thread_;
};

}  // namespace workerpool
