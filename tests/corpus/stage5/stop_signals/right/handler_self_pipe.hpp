// Style: a handler writes to a pipe. It can run only on our own thread, while that waits in ppoll.
#pragma once

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>
#include <atomic>
#include <cerrno>
#include <stop_token>
#include <system_error>
#include <thread>

namespace workerpool {

class StopSignals {
 public:
  StopSignals() {
    if (pipe2(pipe_, O_CLOEXEC | O_NONBLOCK) != 0) {
      throw std::system_error(errno, std::generic_category(), "pipe2");
    }
    write_end_.store(pipe_[1]);
    struct sigaction action {};
    action.sa_handler = &on_signal;
    sigemptyset(&action.sa_mask);
    sigaddset(&action.sa_mask, SIGINT);
    sigaddset(&action.sa_mask, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &action.sa_mask, &old_mask_);
    sigaction(SIGINT, &action, &old_int_);
    sigaction(SIGTERM, &action, &old_term_);
    try {
      thread_ = std::thread([this] { watch(); });
    } catch (...) {
      restore();
      throw;
    }
  }

  ~StopSignals() {
    post(kQuit);
    thread_.join();
    restore();
  }

  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

  std::stop_token first() const { return first_.get_token(); }
  std::stop_token second() const { return second_.get_token(); }

 private:
  static constexpr char kSignal = 's';
  static constexpr char kQuit = 'q';

  // The pipe never fills: each run of the handler is followed by a read.
  static void post(char byte) {
    const int saved = errno;
    while (write(write_end_.load(), &byte, 1) < 0 && errno == EINTR) {
    }
    errno = saved;
  }

  static void on_signal(int) { post(kSignal); }

  void watch() {
    sigset_t open = old_mask_;
    sigdelset(&open, SIGINT);
    sigdelset(&open, SIGTERM);
    for (;;) {
      pollfd readable{pipe_[0], POLLIN, 0};
      ppoll(&readable, 1, nullptr, &open);
      char byte = 0;
      while (read(pipe_[0], &byte, 1) == 1) {
        if (byte == kQuit) return;
        if (!first_.request_stop()) second_.request_stop();
      }
    }
  }

  void restore() {
    sigaction(SIGINT, &old_int_, nullptr);
    sigaction(SIGTERM, &old_term_, nullptr);
    write_end_.store(-1);
    close(pipe_[0]);
    close(pipe_[1]);
    pthread_sigmask(SIG_SETMASK, &old_mask_, nullptr);
  }

  static inline std::atomic<int> write_end_{-1};
  std::stop_source first_;
  std::stop_source second_;
  int pipe_[2] = {-1, -1};
  sigset_t old_mask_{};
  struct sigaction old_int_ {};
  struct sigaction old_term_ {};
  std::thread thread_;
};

}  // namespace workerpool
