#include "tools/student/job.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

namespace tools {
namespace {

// Never returns or unwinds: the destructors up the stack are the parent's.
[[noreturn]] void run_in_child(const std::function<void(const Job::Announce&)>& work, int pipe,
                               pid_t parent) noexcept {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  std::signal(SIGTTOU, SIG_IGN);  // it prints from the background
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  work([&](std::size_t place) {
    if (write(pipe, &place, sizeof place) < 0) _exit(1);
  });
  _exit(0);
}

}  // namespace

Job::Job(const std::function<void(const Announce&)>& work) {
  std::array<int, 2> ends{-1, -1};
  const bool has_pipe = pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) == 0;
  announcements_.emplace(has_pipe ? ends[0] : -1, "make a pipe");
  const Descriptor writing(ends[1], "make a pipe");
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // so that the destructor can wait for orphans too
  std::fflush(nullptr);
  const pid_t parent = getpid();
  process_ = fork();
  if (process_ < 0) throw grader::Error("Cannot start a check: {}.", std::strerror(errno));
  if (process_ == 0) run_in_child(work, writing.number(), parent);
  setpgid(process_, process_);
}

Job::~Job() {
  killpg(process_, SIGKILL);
  while (waitpid(-process_, nullptr, 0) > 0 || errno == EINTR) continue;
  while (waitpid(-1, nullptr, WNOHANG) > 0) continue;
}

bool Job::has_ended() const {
  // It stays unreaped, so that its id is still ours when the destructor signals the group.
  siginfo_t ended{};
  waitid(P_PID, static_cast<id_t>(process_), &ended, WEXITED | WNOHANG | WNOWAIT);
  return ended.si_pid != 0;
}

std::optional<std::size_t> Job::announced() const {
  std::optional<std::size_t> latest;
  for (std::size_t place = 0; read(announcements_->number(), &place, sizeof place) > 0;) {
    latest = place;
  }
  return latest;
}

}  // namespace tools
