// std::call_once and the guards of function-local statics.
#include "explorer/engine/scheduler.hpp"
#include "explorer/engine/trace.hpp"
#include "explorer/engine/tsan.hpp"
#include "explorer/stand_ins/stand_in.hpp"

namespace explorer {
namespace {

// TSan's own values, since a flag may be used both inside and outside a schedule.
constexpr int kFresh = 0;
constexpr int kDone = 1;
constexpr int kRunning = 1 << 16;

// True if the caller is to run the routine. A static's guard is no scheduling point: only the
// first schedule in a process meets it, and a plan must mean the same in every one.
bool claim(int* flag) {
  while (*flag == kRunning) {
    current->op = Op::once;
    block({.object = flag});
  }
  happens_after(flag);
  if (*flag != kFresh) return false;
  *flag = kRunning;
  return true;
}

void conclude(int* flag, int state) {
  happens_before(flag);
  *flag = state;
  wake_all(flag);
}

}  // namespace

STAND_IN(int, pthread_once, pthread_once_t* flag, void (*routine)()) {
  PASS_THROUGH(pthread_once, flag, routine);
  step(Op::once, flag);
  touch(flag);
  if (!claim(flag)) return 0;
  try {
    routine();
  } catch (...) {
    conclude(flag, kFresh);
    throw;
  }
  conclude(flag, kDone);
  return 0;
}

STAND_IN(int, __cxa_guard_acquire, int* guard) {
  PASS_THROUGH(__cxa_guard_acquire, guard);
  return claim(guard) ? 1 : 0;
}

STAND_IN(void, __cxa_guard_release, int* guard) {
  PASS_THROUGH(__cxa_guard_release, guard);
  conclude(guard, kDone);
}

STAND_IN(void, __cxa_guard_abort, int* guard) {
  PASS_THROUGH(__cxa_guard_abort, guard);
  conclude(guard, kFresh);
}

}  // namespace explorer
