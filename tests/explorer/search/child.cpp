#include "explorer/search/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <string>
#include <system_error>

#include "explorer/engine/tsan.hpp"
#include "explorer/search/constructors.hpp"
#include "explorer/search/watchdog.hpp"

namespace explorer {
namespace {

constexpr rlim_t kMostTestOutput = rlim_t{1} << 18;  // a schedule
constexpr rlim_t kMostProgramOutput = rlim_t{1} << 24;

int checked(int result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

Board* make_shared_board() {
  void* memory =
      mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  checked(memory == MAP_FAILED ? -1 : 0, "mmap");
  return static_cast<Board*>(memory);  // all zero, and untouched pages cost nothing
}

void set_limit(int resource, rlim_t most) {
  const rlimit limit{most, most};
  setrlimit(resource, &limit);
}

}  // namespace

ChildRunner::ChildRunner(Subject subject)
    : subject_(subject),
      board_(make_shared_board()),
      output_(checked(memfd_create("output", 0), "memfd_create")) {}

ChildRunner::~ChildRunner() {
  close(output_);
  munmap(board_, sizeof(Board));
}

Fault ChildRunner::run(const std::function<void()>& work) {
  Outcome& outcome = board_->story.outcome;
  outcome = Outcome{};
  board_->finished = false;
  lseek(output_, 0, SEEK_SET);
  std::fflush(nullptr);

  // The pipe is never written to; it closes when the child ends.
  std::array<int, 2> lifeline{};
  checked(pipe(lifeline.data()), "pipe");
  const pid_t child = checked(fork(), "fork");
  if (child == 0) become_child(work);
  close(lifeline[1]);

  Watchdog watchdog(child, subject_);
  Alarm alarm;
  pollfd end{.fd = lifeline[0], .events = POLLIN, .revents = 0};
  while (alarm.fault == Fault::none && poll(&end, 1, Watchdog::kIntervalMs) <= 0) {
    alarm = watchdog.look(board_->heartbeat.load());
  }
  close(lifeline[0]);
  if (alarm.fault != Fault::none) kill(child, SIGKILL);
  int status = 0;
  checked(waitpid(child, &status, 0), "waitpid");

  if (!board_->finished && alarm.fault != Fault::none) {
    outcome.fault = alarm.fault;
    outcome.message.assign(alarm.message);
    outcome.killed = true;
  } else if (!board_->finished) {
    explain_sudden_end(status);
  }
  if (outcome.fault != Fault::none || outcome.exit_status != 0) keep_end_of_output();
  return outcome.fault;
}

void ChildRunner::rewind_output() { lseek(STDOUT_FILENO, 0, SEEK_SET); }

void ChildRunner::become_child(const std::function<void()>& work) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const int nothing = open("/dev/null", O_RDWR);
  dup2(nothing, STDIN_FILENO);
  dup2(output_, STDOUT_FILENO);
  dup2(output_, STDERR_FILENO);
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  __sanitizer_set_report_fd(reinterpret_cast<void*>(static_cast<std::intptr_t>(nothing)));
  set_limit(RLIMIT_FSIZE, subject_ == Subject::test ? kMostTestOutput : kMostProgramOutput);
  set_limit(RLIMIT_CORE, 0);
  catch_faults();
  // A program's own constructors may start threads, so they run inside its schedule.
  if (subject_ == Subject::test) run_deferred_constructors();
  work();
  board_->finished = true;
  end_process();
}

void ChildRunner::explain_sudden_end(int status) {
  Outcome& outcome = board_->story.outcome;
  if (WIFEXITED(status)) {
    outcome.exit_status = WEXITSTATUS(status);
    if (subject_ == Subject::program && outcome.exit_status == 0) return;
    outcome.fault = Fault::exited;
    outcome.message.assign("The program ended abruptly, with status ");
    outcome.message.append((std::to_string(outcome.exit_status) + ".").c_str());
  } else if (WTERMSIG(status) == SIGXFSZ) {
    outcome.fault = Fault::endless_output;
    outcome.message.assign("It prints without end.");
  } else {
    outcome.fault = Fault::crash;
    outcome.message.assign(describe_signal(WTERMSIG(status)));
    outcome.killed = WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGINT;
  }
}

void ChildRunner::keep_end_of_output() {
  std::array<char, 512> text{};
  const off_t end = lseek(output_, 0, SEEK_CUR);
  const off_t size = std::min<off_t>(end, text.size() - 1);
  if (pread(output_, text.data(), size, end - size) == size) {
    board_->story.outcome.output.assign(text.data());
  }
}

}  // namespace explorer
