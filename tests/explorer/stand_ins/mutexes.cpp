#include "explorer/stand_ins/mutexes.hpp"

#include <cerrno>

#include "explorer/engine/clock.hpp"
#include "explorer/engine/scheduler.hpp"
#include "explorer/engine/trace.hpp"
#include "explorer/engine/tsan.hpp"
#include "explorer/explorer.hpp"
#include "explorer/stand_ins/stand_in.hpp"

namespace explorer {
namespace {

constexpr int kDestroyed = -1;  // as glibc marks it

void use(const pthread_mutex_t* mutex) {
  touch(mutex);
  if (mutex->__data.__kind == kDestroyed) {
    fail(Fault::use_after_destroy, "A mutex is used after its destruction.");
  }
}

int kind_of(const pthread_mutex_t* mutex) { return mutex->__data.__kind & 3; }
bool is_mine(const pthread_mutex_t* mutex) { return *owner_of(mutex) == current->owner_mark(); }

bool relocks(pthread_mutex_t* mutex) {
  if (!is_mine(mutex) || kind_of(mutex) != PTHREAD_MUTEX_RECURSIVE) return false;
  ++mutex->__data.__count;
  return true;
}

int lock_until(pthread_mutex_t* mutex, const Timer& timer, int error) {
  if (relocks(mutex)) return 0;
  yield_before(Op::try_lock, mutex);
  touch(mutex);
  while (*owner_of(mutex) > 0) {
    record(Op::try_lock, mutex);
    if (timer.deadline <= now()) return error;
    block({.object = mutex, .timer = timer});
  }
  record(Op::lock, mutex);
  take(mutex);
  return 0;
}

}  // namespace

void take(pthread_mutex_t* mutex) {
  use(mutex);
  mutex->__data.__owner = current->owner_mark();
  mutex->__data.__count = 1;
  happens_after(mutex);
}

int give_up(pthread_mutex_t* mutex) {
  use(mutex);
  if (!is_mine(mutex)) {
    const int kind = kind_of(mutex);
    if (kind == PTHREAD_MUTEX_ERRORCHECK || kind == PTHREAD_MUTEX_RECURSIVE) return EPERM;
    // Undefined, but glibc allows it and old programs lean on that.
    if (setup.subject == Subject::test) {
      fail(Fault::crash, "A thread unlocks, or waits with, a mutex that it does not hold.");
    }
  }
  if (mutex->__data.__count > 1) {
    --mutex->__data.__count;
    return 0;
  }
  happens_before(mutex);
  mutex->__data.__owner = 0;
  mutex->__data.__count = 0;
  wake_all(mutex);
  return 0;
}

STAND_IN(int, pthread_mutex_lock, pthread_mutex_t* mutex) {
  PASS_THROUGH(pthread_mutex_lock, mutex);
  if (relocks(mutex)) return 0;
  if (is_mine(mutex) && kind_of(mutex) == PTHREAD_MUTEX_ERRORCHECK) return EDEADLK;
  step(Op::lock, mutex, owner_of(mutex));
  take(mutex);
  return 0;
}

STAND_IN(int, pthread_mutex_trylock, pthread_mutex_t* mutex) {
  PASS_THROUGH(pthread_mutex_trylock, mutex);
  return lock_until(mutex, {.deadline = now()}, EBUSY);
}

STAND_IN(int, pthread_mutex_timedlock, pthread_mutex_t* mutex, const timespec* deadline) {
  PASS_THROUGH(pthread_mutex_timedlock, mutex, deadline);
  return lock_until(mutex, wait_timer(to_time(*deadline), CLOCK_REALTIME), ETIMEDOUT);
}

STAND_IN(int, pthread_mutex_clocklock, pthread_mutex_t* mutex, clockid_t clock,
         const timespec* deadline) {
  PASS_THROUGH(pthread_mutex_clocklock, mutex, clock, deadline);
  return lock_until(mutex, wait_timer(to_time(*deadline), clock), ETIMEDOUT);
}

STAND_IN(int, pthread_mutex_unlock, pthread_mutex_t* mutex) {
  PASS_THROUGH(pthread_mutex_unlock, mutex);
  yield_before(Op::unlock, mutex);
  if (mutex->__data.__count <= 1) record(Op::unlock, mutex);
  return give_up(mutex);
}

STAND_IN(int, pthread_mutex_destroy, pthread_mutex_t* mutex) {
  PASS_THROUGH(pthread_mutex_destroy, mutex);
  touch(mutex, true);
  if (*owner_of(mutex) > 0) return EBUSY;
  mutex->__data.__kind = kDestroyed;
  return 0;
}

}  // namespace explorer
