#include <cerrno>

#include "explorer/engine/clock.hpp"
#include "explorer/engine/scheduler.hpp"
#include "explorer/engine/trace.hpp"
#include "explorer/explorer.hpp"
#include "explorer/stand_ins/mutexes.hpp"
#include "explorer/stand_ins/stand_in.hpp"

namespace explorer {
namespace {

// Left in a destroyed condition variable; making a new one in its place clears it.
constexpr long long kDestroyed = 0x0de5'7203'ed00'c0de;

void use(pthread_cond_t* condition) {
  touch(condition);
  if (condition->__align == kDestroyed) {
    fail(Fault::use_after_destroy, "A condition variable is used after its destruction.");
  }
}

int wait_until(pthread_cond_t* condition, pthread_mutex_t* mutex, Time deadline, clockid_t clock) {
  step(Op::wait, condition);
  use(condition);
  record(Op::unlock, mutex);
  if (const int error = give_up(mutex); error != 0) return error;
  const Wake wake =
      block({.object = condition, .timer = wait_timer(deadline, clock), .may_end_spuriously = true},
            owner_of(mutex));
  record(Op::lock, mutex);
  take(mutex);
  return wake == Wake::timed_out ? ETIMEDOUT : 0;
}

int notify(pthread_cond_t* condition, Op op) {
  yield_before(op, condition);
  use(condition);
  record(op, condition, op == Op::notify_one ? wake_one(condition) : wake_all(condition));
  return 0;
}

// Where glibc keeps pthread_condattr_setclock's choice.
clockid_t clock_of(const pthread_cond_t* condition) {
  return (condition->__data.__wrefs & 2) != 0 ? CLOCK_MONOTONIC : CLOCK_REALTIME;
}

}  // namespace

STAND_IN(int, pthread_cond_wait, pthread_cond_t* condition, pthread_mutex_t* mutex) {
  PASS_THROUGH(pthread_cond_wait, condition, mutex);
  return wait_until(condition, mutex, kNever, CLOCK_MONOTONIC);
}

STAND_IN(int, pthread_cond_timedwait, pthread_cond_t* condition, pthread_mutex_t* mutex,
         const timespec* deadline) {
  PASS_THROUGH(pthread_cond_timedwait, condition, mutex, deadline);
  return wait_until(condition, mutex, to_time(*deadline), clock_of(condition));
}

STAND_IN(int, pthread_cond_clockwait, pthread_cond_t* condition, pthread_mutex_t* mutex,
         clockid_t clock, const timespec* deadline) {
  PASS_THROUGH(pthread_cond_clockwait, condition, mutex, clock, deadline);
  return wait_until(condition, mutex, to_time(*deadline), clock);
}

STAND_IN(int, pthread_cond_signal, pthread_cond_t* condition) {
  PASS_THROUGH(pthread_cond_signal, condition);
  return notify(condition, Op::notify_one);
}

STAND_IN(int, pthread_cond_broadcast, pthread_cond_t* condition) {
  PASS_THROUGH(pthread_cond_broadcast, condition);
  return notify(condition, Op::notify_all);
}

STAND_IN(int, pthread_cond_destroy, pthread_cond_t* condition) {
  PASS_THROUGH(pthread_cond_destroy, condition);
  if (wake_all(condition) != kNoThread) {
    fail(Fault::use_after_destroy, "A condition variable is destroyed while a thread waits on it.");
  }
  touch(condition, true);
  condition->__align = kDestroyed;
  return 0;
}

}  // namespace explorer
