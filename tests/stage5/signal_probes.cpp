#include "stage5/signal_probes.hpp"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sanitizer/allocator_interface.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <memory>
#include <system_error>

#include "explorer/explorer.hpp"
#include "explorer/stand_ins/stand_in.hpp"

namespace signal_probes {
namespace {

constexpr std::array kSignals{SIGINT, SIGTERM};

constinit thread_local int handlers_entered = 0;
constinit std::array<struct sigaction, NSIG> watched{};
constinit bool guards_starts = false;
constinit std::array<int, 2> hold_pipe{};

struct sigaction action_of(int number) {
  struct sigaction action {};
  sigaction(number, nullptr, &action);
  return action;
}

bool has_handler(int number) {
  const auto handler = action_of(number).sa_handler;
  return handler != SIG_DFL && handler != SIG_IGN;
}

void enter_handler(int number, siginfo_t* information, void* context) {
  const struct sigaction& action = watched[number];
  ++handlers_entered;
  if ((action.sa_flags & SA_SIGINFO) != 0) {
    action.sa_sigaction(number, information, context);
  } else {
    action.sa_handler(number);
  }
  --handlers_entered;
}

void forbid_in_handler(const char* objection) {
  if (is_in_handler()) explorer::fail(explorer::Fault::assertion, objection, "T3");
}

void forbid_printing() { forbid_in_handler("A signal handler prints through stdio or a stream."); }
void forbid_notifying() { forbid_in_handler("A signal handler notifies a condition variable."); }

void check_thread_start() {
  for (const int number : kSignals) {
    if (!guards_starts || is_blocked(number) || has_handler(number)) continue;
    explorer::fail(explorer::Fault::assertion,
                   "A thread starts before both signals are blocked. It inherits that mask, and a "
                   "signal that it gets ends the process.",
                   "T2");
  }
}

// TSan runs a handler only when its thread is in one of the blocking calls that it knows, or comes
// out of another. In clang 14 `read` is not among them, so with SA_RESTART the handler would
// never run. `poll` is.
void wait_until_readable(int file) {
  if ((fcntl(file, F_GETFL) & O_NONBLOCK) != 0) return;
  const int old_errno = errno;
  pollfd wanted{.fd = file, .events = POLLIN, .revents = 0};
  while (poll(&wanted, 1, -1) < 0 && errno == EINTR) continue;
  errno = old_errno;
}

// Older versions of TSan lose a signal that reaches a thread before its first blocking call. So a
// thread starts with all of them blocked, makes such a call, and only then gets its real mask.
struct ThreadStart {
  void* (*routine)(void*);
  void* argument;
  sigset_t mask;
};

void* begin_thread(void* owned) {
  const ThreadStart start = *std::unique_ptr<ThreadStart>(static_cast<ThreadStart*>(owned));
  poll(nullptr, 0, 0);
  pthread_sigmask(SIG_SETMASK, &start.mask, nullptr);
  return start.routine(start.argument);
}

}  // namespace

bool is_blocked(int number) {
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, nullptr, &mask);
  return sigismember(&mask, number) == 1;
}

void guard_thread_starts(bool on) { guards_starts = on; }
bool is_in_handler() { return handlers_entered > 0; }

void watch_handlers() {
  [[maybe_unused]] static const int hooks = __sanitizer_install_malloc_and_free_hooks(
      [](const volatile void*, std::size_t) { forbid_in_handler("A signal handler allocates."); },
      [](const volatile void*) { forbid_in_handler("A signal handler frees memory."); });
  for (const int number : kSignals) {
    struct sigaction action = action_of(number);
    if (!has_handler(number) || action.sa_sigaction == enter_handler) continue;
    watched[number] = action;
    action.sa_sigaction = enter_handler;
    action.sa_flags |= SA_SIGINFO;
    sigaction(number, &action, nullptr);
  }
}

void hold_whoever_is_interrupted() {
  if (pipe(hold_pipe.data()) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  struct sigaction action {};
  action.sa_handler = [](int) {
    // The bare system call, so that TSan sees no wait within a wait.
    char byte = 0;
    syscall(SYS_read, hold_pipe[0], &byte, 1);
  };
  sigfillset(&action.sa_mask);
  sigaction(SIGUSR1, &action, nullptr);
}

void release_interrupted() { close(hold_pipe[1]); }

STAND_IN(ssize_t, read, int file, void* buffer, std::size_t size) {
  wait_until_readable(file);
  return __real_read(file, buffer, size);
}

STAND_IN(int, puts, const char* text) { return forbid_printing(), __real_puts(text); }

STAND_IN(int, fputs, const char* text, std::FILE* file) {
  return forbid_printing(), __real_fputs(text, file);
}

STAND_IN(std::size_t, fwrite, const void* data, std::size_t size, std::size_t count, FILE* file) {
  return forbid_printing(), __real_fwrite(data, size, count, file);
}

STAND_IN(int, printf, const char* format, ...) {
  forbid_printing();
  std::va_list arguments;
  va_start(arguments, format);
  const int written = std::vprintf(format, arguments);
  va_end(arguments);
  return written;
}

STAND_IN(int, fprintf, std::FILE* file, const char* format, ...) {
  forbid_printing();
  std::va_list arguments;
  va_start(arguments, format);
  const int written = std::vfprintf(file, format, arguments);
  va_end(arguments);
  return written;
}

// The explorer has stand-ins for the calls below, and outside a schedule they call the plain name.
// TSan defines that name weakly, so a definition here comes between the two.
#define BEFORE_TSAN(name, ...)                               \
  extern "C" int __interceptor_##name(__VA_ARGS__);          \
  extern "C" int before_tsan_##name(__VA_ARGS__) asm(#name); \
  extern "C" int before_tsan_##name(__VA_ARGS__)

BEFORE_TSAN(pthread_mutex_lock, pthread_mutex_t* mutex) {
  forbid_in_handler("A signal handler locks a mutex.");
  return __interceptor_pthread_mutex_lock(mutex);
}

BEFORE_TSAN(pthread_cond_signal, pthread_cond_t* condition) {
  return forbid_notifying(), __interceptor_pthread_cond_signal(condition);
}

BEFORE_TSAN(pthread_cond_broadcast, pthread_cond_t* condition) {
  return forbid_notifying(), __interceptor_pthread_cond_broadcast(condition);
}

BEFORE_TSAN(pthread_create, pthread_t* id, const pthread_attr_t* attributes,
            void* (*routine)(void*), void* argument) {
  check_thread_start();
  sigset_t all;
  sigset_t mask;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &mask);
  auto* start = new ThreadStart{routine, argument, mask};
  const int error = __interceptor_pthread_create(id, attributes, begin_thread, start);
  if (error != 0) delete start;
  pthread_sigmask(SIG_SETMASK, &mask, nullptr);
  return error;
}

BEFORE_TSAN(pthread_detach, pthread_t /*id*/) {
  explorer::fail(explorer::Fault::thread_leak,
                 "A thread is detached, so nothing can ever join it.");
}

}  // namespace signal_probes
