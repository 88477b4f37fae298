#include "tools/selftest/live_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace selftest {
namespace {

constexpr int kLongestSilenceMs = 300'000;  // it may have to compile first
constexpr int kCannotRun = 127;

Strings clean_environment() {
  return {"env", "MAKEFLAGS=", "MAKELEVEL=", "FROM=solutions", "DIR=", "LISTEN=", "PORT=0"};
}

}  // namespace

void await_input(int descriptor, std::string_view what) {
  pollfd input{.fd = descriptor, .events = POLLIN, .revents = 0};
  if (poll(&input, 1, kLongestSilenceMs) != 1) throw Error("Waited in vain for {}", what);
}

LiveProcess::LiveProcess(Strings arguments) {
  std::vector<char*> pointers;
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  std::array<int, 2> ends{};
  id_ = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (id_ < 0) throw Error("Cannot start {}.", arguments[0]);
  if (id_ == 0) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);  // which make passes on
    std::signal(SIGINT, SIG_DFL);      // `make test &` would have it ignored
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    execvp(pointers[0], pointers.data());
    _exit(kCannotRun);
  }
  setpgid(id_, id_);  // whichever of us comes first
  close(ends[1]);
  pipe_ = ends[0];
}

LiveProcess::~LiveProcess() {
  if (id_ != 0) {
    kill(-id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  close(pipe_);
}

bool LiveProcess::read_more() {
  await_input(pipe_, "more than this:\n" + output_);
  std::array<char, 4096> buffer{};
  const ssize_t size = read(pipe_, buffer.data(), buffer.size());
  if (size > 0) output_.append(buffer.data(), static_cast<std::size_t>(size));
  return size > 0;
}

std::string LiveProcess::await_line(std::string_view part) {
  while (true) {
    const std::size_t end = output_.find('\n', next_line_);
    if (end == std::string::npos) {
      if (!read_more()) throw Error("It ended without saying \"{}\":\n{}", part, output_);
      continue;
    }
    std::string line = output_.substr(next_line_, end - next_line_);
    next_line_ = end + 1;
    if (contains(line, part)) return line;
  }
}

void LiveProcess::send(int signal) const {
  if (id_ != 0) kill(id_, signal);
}

void LiveProcess::press_ctrl_c() const {
  if (id_ != 0) kill(-id_, SIGINT);
}

Completed LiveProcess::finish() {
  while (read_more()) continue;
  int status = 0;
  if (id_ != 0) waitpid(std::exchange(id_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output_};
}

Strings through_make(const std::string& target, const Strings& variables) {
  return clean_environment() + Strings{"make", "-s", target} + variables;
}

Strings without_make(const std::string& target, const Strings& variables) {
  // With no folder, this builds the tool and goes no further.
  [[maybe_unused]] static const Completed built = make({"checksum", "DIR="});
  return clean_environment() + variables + Strings{workshop().folder() / "programs", target};
}

}  // namespace selftest
