// libstdc++ builds atomic::wait, latches, barriers and futures on syscall(SYS_futex).
#include <linux/futex.h>
#include <sys/syscall.h>

#include <cerrno>

#include "explorer/engine/clock.hpp"
#include "explorer/engine/scheduler.hpp"
#include "explorer/engine/trace.hpp"
#include "explorer/explorer.hpp"
#include "explorer/stand_ins/heap.hpp"
#include "explorer/stand_ins/stand_in.hpp"

namespace explorer {
namespace {

long failure(int error) {
  errno = error;
  return -1;
}

long park(const int* word, int expected, Time deadline, clockid_t clock) {
  yield_before(Op::park, word);
  check_alive(word);
  if (*word != expected) return failure(EAGAIN);
  record(Op::park, word);
  const Wake wake =
      block({.object = word, .timer = wait_timer(deadline, clock), .may_end_spuriously = true});
  if (wake == Wake::notified) return 0;
  return failure(wake == Wake::timed_out ? ETIMEDOUT : EINTR);
}

long unpark(const int* word, int most) {
  yield_before(Op::unpark, word);
  const ThreadIndex woken = most == 1 ? wake_one(word) : wake_all(word);
  record(Op::unpark, word, woken);
  return woken == kNoThread ? 0 : 1;
}

long futex(const int* word, int operation, int value, const timespec* timeout) {
  const clockid_t clock =
      (operation & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
  switch (operation & FUTEX_CMD_MASK) {
    case FUTEX_WAIT:
      return park(word, value, timeout != nullptr ? later(now(), to_time(*timeout)) : kNever,
                  CLOCK_MONOTONIC);
    case FUTEX_WAIT_BITSET:
      return park(word, value, timeout != nullptr ? to_time(*timeout) : kNever, clock);
    case FUTEX_WAKE:
    case FUTEX_WAKE_BITSET: return unpark(word, value);
    default: fail(Fault::unsupported, "The explorer knows only a futex's wait and wake.");
  }
}

}  // namespace

// syscall is variadic, but Linux passes its arguments just as it passes six longs.
STAND_IN(long, syscall, long number, long a, long b, long c, long d, long e, long f) {
  if (current != nullptr && number == SYS_gettid) return current->owner_mark();
  if (current == nullptr || number != SYS_futex) return __real_syscall(number, a, b, c, d, e, f);
  return futex(reinterpret_cast<const int*>(a), static_cast<int>(b), static_cast<int>(c),
               reinterpret_cast<const timespec*>(d));
}

}  // namespace explorer
