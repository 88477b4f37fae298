// The real semaphore keeps the count, and gives TSan its ordering; only the waiting is ours.
#include <semaphore.h>

#include <cerrno>

#include "explorer/engine/clock.hpp"
#include "explorer/engine/scheduler.hpp"
#include "explorer/engine/trace.hpp"
#include "explorer/stand_ins/heap.hpp"
#include "explorer/stand_ins/stand_in.hpp"

namespace explorer {

STAND_IN(int, sem_trywait, sem_t* semaphore) {
  PASS_THROUGH(sem_trywait, semaphore);
  step(Op::try_lock, semaphore);
  check_alive(semaphore);
  return __real_sem_trywait(semaphore);
}

namespace {

int acquire_until(sem_t* semaphore, Time deadline, clockid_t clock) {
  Timer timer = wait_timer(deadline, clock);
  // libstdc++ states even a steady time-out on the wall clock, which is not the caller's fault.
  timer.follows_wall_clock = false;
  step(Op::acquire, semaphore);
  while (true) {
    check_alive(semaphore);
    if (__real_sem_trywait(semaphore) == 0) return 0;
    if (timer.deadline <= now()) {
      errno = ETIMEDOUT;
      return -1;
    }
    block({.object = semaphore, .timer = timer});
  }
}

}  // namespace

STAND_IN(int, sem_wait, sem_t* semaphore) {
  PASS_THROUGH(sem_wait, semaphore);
  return acquire_until(semaphore, kNever, CLOCK_MONOTONIC);
}

STAND_IN(int, sem_timedwait, sem_t* semaphore, const timespec* deadline) {
  PASS_THROUGH(sem_timedwait, semaphore, deadline);
  return acquire_until(semaphore, to_time(*deadline), CLOCK_REALTIME);
}

STAND_IN(int, sem_clockwait, sem_t* semaphore, clockid_t clock, const timespec* deadline) {
  PASS_THROUGH(sem_clockwait, semaphore, clock, deadline);
  return acquire_until(semaphore, to_time(*deadline), clock);
}

STAND_IN(int, sem_post, sem_t* semaphore) {
  PASS_THROUGH(sem_post, semaphore);
  yield_before(Op::release, semaphore);
  check_alive(semaphore);
  record(Op::release, semaphore, wake_one(semaphore));
  return __real_sem_post(semaphore);
}

}  // namespace explorer
