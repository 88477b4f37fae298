// The ways out of the normal flow: exit and its handlers, assert, throw.
#include "explorer/stand_ins/process_end.hpp"

#include <array>
#include <cstdio>
#include <typeinfo>

#include "explorer/engine/lifecycle.hpp"
#include "explorer/engine/schedule.hpp"
#include "explorer/engine/scheduler.hpp"
#include "explorer/engine/trace.hpp"
#include "explorer/engine/tsan.hpp"
#include "explorer/explorer.hpp"
#include "explorer/stand_ins/stand_in.hpp"

namespace explorer {
namespace {

struct ExitHandler {
  void (*function)(void*);
  void* argument;
  ExitHandler* next;
};

ExitHandler* exit_handlers = nullptr;

}  // namespace

void return_from_program(int status) {
  while (const ExitHandler* handler = exit_handlers) {
    exit_handlers = handler->next;
    happens_after(handler);
    handler->function(handler->argument);
    delete handler;
  }
  yield_before(Op::exit, nullptr);
  if (status != 0 && ended_at_step == kNotEnded) board->story.outcome.exit_status = status;
  ended_at_step = board->steps;
}

void forget_exit_handlers() { exit_handlers = nullptr; }

STAND_IN(void, exit, int status) {
  PASS_THROUGH(exit, status);
  if (setup.subject == Subject::program) {
    return_from_program(status);
    pass();
  }
  fail(Fault::crash, "It called exit(), which ends the whole program before the test is done.");
}

STAND_IN(int, __cxa_atexit, void (*function)(void*), void* argument, void* library) {
  PASS_THROUGH(__cxa_atexit, function, argument, library);
  exit_handlers = new ExitHandler{function, argument, exit_handlers};
  happens_before(exit_handlers);
  return 0;
}

STAND_IN(int, atexit, void (*function)()) {
  PASS_THROUGH(atexit, function);
  const auto call = [](void* handler) { reinterpret_cast<void (*)()>(handler)(); };
  return __wrap___cxa_atexit(call, reinterpret_cast<void*>(function), nullptr);
}

// Only so that the story can say where an exception came from.
STAND_IN(void, __cxa_throw, void* exception, std::type_info* type, void (*destroy)(void*)) {
  if (current != nullptr && tracing() && *type != typeid(ThreadExit)) {
    locate(*current);
    record(Op::throws, nullptr);
  }
  __real___cxa_throw(exception, type, destroy);
}

STAND_IN(void, __assert_fail, const char* condition, const char* file, unsigned line,
         const char* function) {
  PASS_THROUGH(__assert_fail, condition, file, line, function);
  const Unobserved reports;
  std::array<char, 400> message;
  std::snprintf(message.data(), message.size(), "assert(%s) failed.", condition);
  fail(Fault::assertion, message.data());
}

}  // namespace explorer
