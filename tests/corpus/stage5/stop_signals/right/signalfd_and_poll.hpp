// A signalfd and an eventfd, watched with poll. It unblocks only what it blocked.
#pragma once

#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <array>
#include <stop_token>
#include <thread>

namespace workerpool {

class StopSignals {
 public:
  StopSignals() {
    sigset_t both;
    sigset_t before;
    sigemptyset(&both);
    sigaddset(&both, SIGINT);
    sigaddset(&both, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &both, &before);
    added_ = both;
    for (const int number : {SIGINT, SIGTERM}) {
      if (sigismember(&before, number) == 1) sigdelset(&added_, number);
    }
    signals_ = signalfd(-1, &both, SFD_CLOEXEC);
    try {
      thread_ = std::thread([this] { watch(); });
    } catch (...) {
      undo();
      throw;
    }
  }

  ~StopSignals() {
    eventfd_write(leave_, 1);
    thread_.join();
    undo();
  }

  std::stop_token first() const { return sources_[0].get_token(); }
  std::stop_token second() const { return sources_[1].get_token(); }

 private:
  void watch() {
    std::size_t count = 0;
    while (true) {
      std::array<pollfd, 2> files{{{signals_, POLLIN, 0}, {leave_, POLLIN, 0}}};
      if (poll(files.data(), files.size(), -1) < 0) continue;
      if (files[1].revents != 0) return;
      signalfd_siginfo information{};
      if (read(signals_, &information, sizeof information) <= 0) continue;
      if (count < sources_.size()) sources_[count++].request_stop();
    }
  }

  void undo() {
    close(signals_);
    close(leave_);
    pthread_sigmask(SIG_UNBLOCK, &added_, nullptr);
  }

  sigset_t added_{};
  int signals_ = -1;
  int leave_ = eventfd(0, EFD_CLOEXEC);
  std::array<std::stop_source, 2> sources_;
  std::thread thread_;
};

}  // namespace workerpool
