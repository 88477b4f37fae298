// Ends a schedule that has failed, however the failure came to light.
#include <sys/syscall.h>

#include <array>
#include <csignal>
#include <cstring>
#include <exception>

#include "explorer/engine/races.hpp"
#include "explorer/engine/schedule.hpp"
#include "explorer/engine/trace.hpp"
#include "explorer/explorer.hpp"

extern "C" long __real_syscall(long number, ...);

// Where a debugger stops, with every thread as the failure left it.
extern "C" [[gnu::noinline]] void explorer_failure() { asm volatile(""); }

namespace explorer {
namespace {

[[noreturn]] void fail_with_detail(Fault fault, const char* message, const char* detail) {
  Text<sizeof(Outcome::message)> text;
  text.assign(message);
  text.append(detail);
  std::array<char, sizeof text + 1> terminated{};
  text.view().copy(terminated.data(), sizeof text);
  fail(fault, terminated.data());
}

void on_signal(int number) { fail(Fault::crash, describe_signal(number)); }

[[noreturn]] void on_terminate() {
  const Unobserved reports;
  const std::exception_ptr thrown = std::current_exception();
  if (!thrown) {
    fail(Fault::crash,
         "std::terminate was called. Usually a std::thread was destroyed without a join.",
         setup.subject == Subject::test ? "G2" : "");
  }
  constexpr const char* kCause =
      "std::terminate was called: an exception left a thread or a destructor, or unwound past a "
      "std::thread that was not joined. The exception: ";
  try {
    std::rethrow_exception(thrown);
  } catch (const std::exception& error) {
    fail_with_detail(Fault::crash, kCause, error.what());
  } catch (...) {
    fail_with_detail(Fault::crash, kCause, "not a std::exception");
  }
}

}  // namespace

const char* describe_signal(int number) {
  switch (number) {
    case SIGABRT: return "It called abort(), or broke a check of the library.";
    case SIGSEGV:
    case SIGBUS: return "Segmentation fault: a bad pointer, or recursion without end.";
    case SIGFPE: return "It divided by zero.";
    case SIGILL:
    case SIGTRAP: return "Illegal instruction: most likely a function that lacks its return.";
    default: return strsignal(number);
  }
}

void end_process() {
  __real_syscall(SYS_exit_group, 0);
  __builtin_unreachable();
}

void end_with(Fault fault, const char* message, const char* rule) {
  Outcome& outcome = board->story.outcome;
  outcome.fault = ended_at_step == kNotEnded ? fault : Fault::none;
  outcome.message.assign(message);
  outcome.rule.assign(rule);
  outcome.steps += board->steps;
  record_final_states();
  board->finished = true;
  explorer_failure();
  end_process();
}

void fail(Fault fault, const char* message, const char* rule) {
  if (current != nullptr && setup.traced) {
    if (current->can_run()) locate(*current);
    if (board->story.trace.culprit == kNoThread && fault != Fault::deadlock) blame(*current);
  }
  end_with(fault, message, rule);
}

void catch_faults() {
  // A stack of its own, because the fault may be that the thread's has overflowed.
  static std::array<char, 1 << 18> signal_stack;
  const stack_t alternate{
      .ss_sp = signal_stack.data(), .ss_flags = 0, .ss_size = signal_stack.size()};
  sigaltstack(&alternate, nullptr);
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) {
    sigaction(number, &action, nullptr);
  }
  std::set_terminate(on_terminate);
}

}  // namespace explorer
