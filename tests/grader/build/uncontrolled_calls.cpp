#include "grader/build/uncontrolled_calls.hpp"

#include "grader/text.hpp"

namespace grader {
namespace {

struct Family {
  std::string_view names;  // each between spaces
  std::string_view advice;
};

constexpr std::array kFamilies = {
    Family{" pthread_cancel pthread_testcancel ", "Stop the thread with a flag or a stop token."},
    Family{" pthread_timedjoin_np pthread_clockjoin_np pthread_getattr_np "
           "pthread_getschedparam pthread_getaffinity_np pthread_getname_np pthread_getcpuclockid "
           "pthread_setschedprio ",
           "Explored threads are not the system's own, so it cannot be asked about them."},
    Family{" fork vfork clone popen system posix_spawn execv execve execvp execl execlp ",
           "Only the threads of one process can be explored."},
    Family{
        " pthread_kill pthread_sigqueue kill sigwait sigwaitinfo sigtimedwait sigsuspend signalfd "
        "pause alarm setitimer timer_create timerfd_create ",
        "Signals come from outside the schedule."},
    Family{" pipe pipe2 socket socketpair eventfd poll ppoll select pselect epoll_wait mq_open "
           "msgget semget sem_open flock lockf flockfile aio_read aio_write ",
           "Threads that wait for one another must do so with std or pthread primitives."},
    Family{" thrd_create mtx_lock cnd_wait ",
           "Use pthreads or std::thread instead of <threads.h>."},
    Family{" swapcontext setcontext ", "The explorer switches stacks itself."},
};

}  // namespace

Strings undefined_symbols(Runner& runner, const fs::path& object) {
  const Completed listing = runner.run({{"nm", "--undefined-only", object}});
  Strings symbols;
  for (const std::string_view line : lines_of(listing.output)) {
    symbols.emplace_back(line.substr(line.rfind(' ') + 1));
  }
  return symbols;
}

std::optional<Failure> find_uncontrolled_call(const Strings& symbols) {
  for (const std::string& name : symbols) {
    for (const Family& family : kFamilies) {
      if (!contains(family.names, fmt::format(" {} ", name))) continue;
      return Failure{.kind = Kind::unsupported,
                     .message = fmt::format("The program calls {}, which the explorer cannot "
                                            "control. {}",
                                            name, family.advice)};
    }
  }
  return std::nullopt;
}

}  // namespace grader
