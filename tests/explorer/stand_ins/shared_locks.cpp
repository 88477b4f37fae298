// Reader-writer locks, spin locks and barriers.
#include <cerrno>

#include "explorer/engine/clock.hpp"
#include "explorer/engine/scheduler.hpp"
#include "explorer/engine/trace.hpp"
#include "explorer/engine/tsan.hpp"
#include "explorer/stand_ins/stand_in.hpp"

namespace explorer {
namespace {

enum class Mode { shared, exclusive };

int lock_until(pthread_rwlock_t* lock, Mode mode, const Timer& timer, int error = ETIMEDOUT) {
  auto& state = lock->__data;
  yield_before(timer.deadline == kNever ? Op::lock : Op::try_lock, lock);
  touch(lock);
  while (state.__cur_writer != 0 || (mode == Mode::exclusive && state.__readers != 0)) {
    if (timer.deadline <= now()) return error;
    block({.object = lock, .timer = timer});
    touch(lock);
  }
  record(Op::lock, lock);
  // Readers are ordered after writers only, never after one another.
  happens_after(&state.__cur_writer);
  if (mode == Mode::exclusive) {
    state.__cur_writer = current->owner_mark();
    happens_after(&state.__readers);
  } else {
    ++state.__readers;
  }
  return 0;
}

struct Barrier {
  unsigned parties;
  unsigned arrived;
  unsigned round;
  // Two, so that a slow thread is not ordered after what others do in the next round.
  std::array<int, 2> edges;
};
static_assert(sizeof(Barrier) <= sizeof(pthread_barrier_t));

int* word_of(pthread_spinlock_t* lock) { return const_cast<int*>(lock); }

int take(pthread_spinlock_t* lock) {
  record(Op::lock, word_of(lock));
  *lock = current->owner_mark();
  happens_after(word_of(lock));
  return 0;
}

}  // namespace

#define READ_WRITE_LOCK(side, mode)                                                              \
  STAND_IN(int, pthread_rwlock_##side##lock, pthread_rwlock_t* lock) {                           \
    PASS_THROUGH(pthread_rwlock_##side##lock, lock);                                             \
    return lock_until(lock, mode, {});                                                           \
  }                                                                                              \
  STAND_IN(int, pthread_rwlock_try##side##lock, pthread_rwlock_t* lock) {                        \
    PASS_THROUGH(pthread_rwlock_try##side##lock, lock);                                          \
    return lock_until(lock, mode, {.deadline = now()}, EBUSY);                                   \
  }                                                                                              \
  STAND_IN(int, pthread_rwlock_timed##side##lock, pthread_rwlock_t* lock, const timespec* end) { \
    PASS_THROUGH(pthread_rwlock_timed##side##lock, lock, end);                                   \
    return lock_until(lock, mode, wait_timer(to_time(*end), CLOCK_REALTIME));                    \
  }                                                                                              \
  STAND_IN(int, pthread_rwlock_clock##side##lock, pthread_rwlock_t* lock, clockid_t clock,       \
           const timespec* end) {                                                                \
    PASS_THROUGH(pthread_rwlock_clock##side##lock, lock, clock, end);                            \
    return lock_until(lock, mode, wait_timer(to_time(*end), clock));                             \
  }

READ_WRITE_LOCK(rd, Mode::shared)
READ_WRITE_LOCK(wr, Mode::exclusive)

STAND_IN(int, pthread_rwlock_unlock, pthread_rwlock_t* lock) {
  PASS_THROUGH(pthread_rwlock_unlock, lock);
  step(Op::unlock, lock);
  touch(lock);
  auto& state = lock->__data;
  if (state.__cur_writer != 0) {
    happens_before(&state.__cur_writer);
    state.__cur_writer = 0;
  } else if (state.__readers > 0) {
    happens_before(&state.__readers);
    --state.__readers;
  }
  wake_all(lock);
  return 0;
}

STAND_IN(int, pthread_spin_init, pthread_spinlock_t* lock, int shared) {
  PASS_THROUGH(pthread_spin_init, lock, shared);
  *lock = 0;
  return 0;
}

STAND_IN(int, pthread_spin_lock, pthread_spinlock_t* lock) {
  PASS_THROUGH(pthread_spin_lock, lock);
  yield_before(Op::lock, word_of(lock), word_of(lock));
  return take(lock);
}

STAND_IN(int, pthread_spin_trylock, pthread_spinlock_t* lock) {
  PASS_THROUGH(pthread_spin_trylock, lock);
  yield_before(Op::try_lock, word_of(lock));
  return *lock > 0 ? EBUSY : take(lock);
}

STAND_IN(int, pthread_spin_unlock, pthread_spinlock_t* lock) {
  PASS_THROUGH(pthread_spin_unlock, lock);
  step(Op::unlock, word_of(lock));
  happens_before(word_of(lock));
  *lock = 0;
  return 0;
}

STAND_IN(int, pthread_barrier_init, pthread_barrier_t* barrier,
         const pthread_barrierattr_t* attributes, unsigned parties) {
  PASS_THROUGH(pthread_barrier_init, barrier, attributes, parties);
  if (parties == 0) return EINVAL;
  *reinterpret_cast<Barrier*>(barrier) = {parties, 0, 0, {}};
  return 0;
}

STAND_IN(int, pthread_barrier_destroy, pthread_barrier_t* barrier) {
  PASS_THROUGH(pthread_barrier_destroy, barrier);
  return 0;
}

STAND_IN(int, pthread_barrier_wait, pthread_barrier_t* barrier) {
  PASS_THROUGH(pthread_barrier_wait, barrier);
  step(Op::barrier, barrier);
  Barrier& state = *reinterpret_cast<Barrier*>(barrier);
  const int* edge = &state.edges[state.round % 2];
  happens_before(edge);
  const bool last = ++state.arrived == state.parties;
  if (last) {
    state.arrived = 0;
    ++state.round;
    wake_all(barrier);
  } else {
    block({.object = barrier});
  }
  happens_after(edge);
  return last ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}

}  // namespace explorer
