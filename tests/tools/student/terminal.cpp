#include "tools/student/terminal.hpp"

#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

namespace tools {
namespace {

int divert_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2,
                           SIGTSTP, SIGCONT, SIGCHLD}) {
    sigaddset(&signals, signal);
  }
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  return signalfd(-1, &signals, SFD_CLOEXEC);
}

}  // namespace

Terminal::Terminal() : signals_(divert_signals(), "wait for signals") {
  if (termios modes{}; tcgetattr(STDIN_FILENO, &modes) == 0) original_ = modes;
  take_keys();
}

Terminal::~Terminal() { restore(); }

void Terminal::take_keys() const {
  if (!original_) return;
  termios modes = *original_;
  modes.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  modes.c_cc[VMIN] = 1;
  modes.c_cc[VTIME] = 0;
  tcsetattr(STDIN_FILENO, TCSANOW, &modes);
}

void Terminal::restore() const {
  // Once the shell has taken the terminal back, the modes are the shell's to set.
  const pid_t owner = tcgetpgrp(STDIN_FILENO);
  if (original_ && (owner < 0 || owner == getpgrp())) tcsetattr(STDIN_FILENO, TCSANOW, &*original_);
}

Terminal::Event Terminal::wait(std::chrono::milliseconds patience) {
  std::array<pollfd, 2> sources{
      {{signals_.number(), POLLIN, 0}, {has_input_ ? STDIN_FILENO : -1, POLLIN, 0}}};
  if (poll(sources.data(), sources.size(), static_cast<int>(patience.count())) <= 0) return {};
  return sources[0].revents != 0 ? read_signal() : read_keys();
}

Terminal::Event Terminal::read_signal() const {
  signalfd_siginfo received{};
  if (read(signals_.number(), &received, sizeof received) <= 0) return {};
  switch (const int signal = static_cast<int>(received.ssi_signo)) {
    case SIGCHLD: return {};
    case SIGCONT: take_keys(); return {};
    case SIGTSTP:
      restore();
      raise(SIGSTOP);
      return {};
    default: return {.ended_by = signal};
  }
}

Terminal::Event Terminal::read_keys() {
  std::array<char, 4096> buffer{};
  const ssize_t size = read(STDIN_FILENO, buffer.data(), buffer.size());
  if (size <= 0) {
    has_input_ = false;
    return {.ended_by = original_ ? SIGHUP : 0};
  }
  // An arrow key or pasted text is no command.
  constexpr ssize_t kMostAtOnce = 2;
  if (buffer[0] == '\x1b' || size > kMostAtOnce) return {};
  return {.keys = std::string(buffer.data(), static_cast<std::size_t>(size))};
}

}  // namespace tools
