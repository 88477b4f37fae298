// Runs a drill's check in a child process, and sends it the signals that it asks for. With the
// argument "main" it runs the drill's own main instead, which the build has renamed.
#include "drills/signalled.hpp"

#include <poll.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "drills/check.hpp"
#include "explorer/search/constructors.hpp"
#include "explorer/search/request.hpp"

extern "C" int explored_main();
extern "C" const char* __tsan_default_options() {
  return "halt_on_error=1 symbolize=0 report_signal_unsafe=0 report_thread_leaks=0";
}

namespace {

using explorer::Fault;

constexpr int kPatienceMs = 20'000;  // it only bounds a failure
constexpr int kRaceStatus = 66;

struct Board {
  explorer::Outcome outcome;
  bool finished = false;
};

Board* board = nullptr;  // shared by both processes
std::array<int, 2> requests{};
std::array<int, 2> replies{};
std::array<std::atomic<bool>, NSIG> started_open{};
// Then this thread does nothing but wait for the parent, so any other call is a handler's.
thread_local bool awaits_signal = false;

void blame(Fault fault, const char* message) {
  board->outcome.fault = fault;
  board->outcome.message.assign(message);
}

[[noreturn]] void finish() {
  board->finished = true;
  _exit(0);
}

[[noreturn]] void be_child(bool runs_main) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Whoever started the check may have blocked or ignored it.
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  std::signal(SIGTERM, SIG_DFL);
  explorer::run_deferred_constructors();
  if (runs_main) {
    drill::expect_equal("What main returns", explored_main(), 0);
  } else {
    drill::check();
  }
  finish();
}

// Until the child ends. False if it hangs instead.
bool send_signals_to(pid_t child) {
  pollfd request{.fd = requests[0], .events = POLLIN, .revents = 0};
  while (poll(&request, 1, kPatienceMs) > 0) {
    char number = 0;
    if (read(requests[0], &number, 1) != 1) return true;
    kill(child, number);
    if (write(replies[1], &number, 1) != 1) return true;
  }
  return false;
}

void watch(pid_t child) {
  const bool hangs = !send_signals_to(child);
  if (hangs) kill(child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  if (board->finished) return;
  board->outcome.killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
  if (hangs) {
    blame(Fault::timeout, "It hangs: something waits for what never comes.");
  } else if (WIFSIGNALED(status)) {
    blame(Fault::crash, "The process was killed by a signal: ");
    board->outcome.message.append(strsignal(WTERMSIG(status)));
  } else if (WEXITSTATUS(status) == kRaceStatus) {
    blame(Fault::data_race,
          "A thread or a handler writes what another thread uses, and nothing orders the two.");
  } else {
    blame(Fault::crash, "It ended the whole program before the check was done.");
  }
}

}  // namespace

void drill::expect(bool holds, const char* otherwise) {
  if (holds) return;
  blame(Fault::assertion, otherwise);
  finish();
}

void drill::receive_signal(int number) {
  char byte = static_cast<char>(number);
  awaits_signal = true;
  expect(write(requests[1], &byte, 1) == 1, "The check cannot reach its parent process.");
  while (read(replies[0], &byte, 1) < 0 && errno == EINTR) continue;
  awaits_signal = false;
}

bool drill::thread_started_open_to(int number) { return started_open.at(number); }

// The linker sends calls of `name` here (--wrap).
#define NOT_IN_A_HANDLER(deed, Result, name, parameters, ...)                                     \
  extern "C" Result __real_##name parameters;                                                     \
  extern "C" Result __wrap_##name parameters {                                                    \
    drill::expect(!awaits_signal, "The signal handler " deed                                      \
                                  ". It may have interrupted that "                               \
                                  "very thing on its own thread, and would then wait for ever."); \
    return __real_##name(__VA_ARGS__);                                                            \
  }

NOT_IN_A_HANDLER("locks a mutex", int, pthread_mutex_lock, (pthread_mutex_t * mutex), mutex)
NOT_IN_A_HANDLER("locks a mutex", int, pthread_mutex_trylock, (pthread_mutex_t * mutex), mutex)
NOT_IN_A_HANDLER("notifies", int, pthread_cond_signal, (pthread_cond_t * variable), variable)
NOT_IN_A_HANDLER("notifies", int, pthread_cond_broadcast, (pthread_cond_t * variable), variable)
NOT_IN_A_HANDLER("allocates", void*, _Znwm, (std::size_t size), size)
NOT_IN_A_HANDLER("allocates", void*, _Znam, (std::size_t size), size)
NOT_IN_A_HANDLER("allocates", void*, malloc, (std::size_t size), size)
NOT_IN_A_HANDLER("prints", int, puts, (const char* text), text)
NOT_IN_A_HANDLER("prints", int, vfprintf, (FILE * file, const char* format, va_list values), file,
                 format, values)
NOT_IN_A_HANDLER("prints", std::size_t, fwrite,
                 (const void* data, std::size_t size, std::size_t count, FILE* file), data, size,
                 count, file)

extern "C" int __wrap_printf(const char* format, ...) {
  va_list values;
  va_start(values, format);
  const int printed = __wrap_vfprintf(stdout, format, values);
  va_end(values);
  return printed;
}

extern "C" int __real_pthread_create(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*);
extern "C" int __wrap_pthread_create(pthread_t* id, const pthread_attr_t* attributes,
                                     void* (*routine)(void*), void* argument) {
  sigset_t inherited;
  pthread_sigmask(SIG_BLOCK, nullptr, &inherited);
  for (int number = 1; number < NSIG; ++number) {
    if (sigismember(&inherited, number) == 0) started_open[number] = true;
  }
  return __real_pthread_create(id, attributes, routine, argument);
}

int main(int argc, char** argv) {
  void* memory =
      mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED || pipe(requests.data()) != 0 || pipe(replies.data()) != 0) return 2;
  board = new (memory) Board;
  const pid_t child = fork();
  if (child < 0) return 2;
  if (child == 0) be_child(argc > 1 && std::string_view(argv[1]) == "main");
  close(requests[1]);
  watch(child);
  const char* path = std::getenv(explorer::request::kOutcomeFile);
  return path != nullptr && explorer::request::save(board->outcome, path) ? 0 : 2;
}
