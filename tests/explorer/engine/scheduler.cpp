#include "explorer/engine/scheduler.hpp"

#include <array>

#include "explorer/engine/backend.hpp"
#include "explorer/engine/clock.hpp"
#include "explorer/engine/director.hpp"
#include "explorer/engine/lifecycle.hpp"
#include "explorer/engine/schedule.hpp"
#include "explorer/engine/trace.hpp"
#include "explorer/explorer.hpp"

namespace explorer {
namespace {

// All limits are counts, so that no verdict depends on the machine's speed.
constexpr std::uint32_t kAccessesPerSlice = 20'000;
constexpr std::uint32_t kStepsPerSlice = 400;
constexpr std::uint32_t kLongestSpin = 250'000;  // of one thread, with nobody falling asleep
// With nothing that the test notices, and beyond one spin for each thread.
constexpr std::uint32_t kLongestLivelock = 2'000'000;
constexpr std::uint32_t kLongestSchedule = 50'000'000;
constexpr std::uint32_t kLongestAfterlife = 2'000;  // of threads that outlive main
constexpr std::uint32_t kLongestBackOff = 100;      // sleeps in a row that settle() sits out
constexpr std::uint32_t kMostIdleWakeups = 2 * kLongestBackOff;

std::uint32_t effort = 0;
std::uint32_t effort_at_last_progress = 0;
Costs costs_so_far;
std::array<Thread*, kMaxThreads> selection;

bool is_sleep(Op op) { return op == Op::wait || op == Op::park || op == Op::acquire; }

bool is_notify(Op op) {
  return op == Op::notify_one || op == Op::notify_all || op == Op::unpark || op == Op::release;
}

template <class Predicate>
Threads select(Predicate wanted) {
  std::size_t count = 0;
  for (Thread& thread : all_threads()) {
    if (wanted(thread)) selection[count++] = &thread;
  }
  return {selection.data(), count};
}

Threads waiting_on(const void* object) {
  return select([object](const Thread& thread) {
    return thread.state == Thread::State::blocked && thread.wait.object == object;
  });
}

void count_step(Thread& self) {
  ++self.steps;
  ++board->steps;
  board->heartbeat.store(board->heartbeat.load(std::memory_order_relaxed) + 1,
                         std::memory_order_relaxed);
  accesses_until_switch = kAccessesPerSlice;
  const std::uint32_t cost = self.op == Op::compute ? kStepsPerSlice : 1;
  effort += cost;
  self.effort_since_a_block += cost;
  if (ended_at_step != kNotEnded && board->steps - ended_at_step > kLongestAfterlife) {
    pass();
  }
  if (effort > kLongestSchedule) {
    fail(Fault::timeout, "It was still running after 50 million steps.");
  }
  const bool is_stuck =
      self.effort_since_a_block > kLongestSpin ||
      effort - effort_at_last_progress > kLongestLivelock + thread_count * kLongestSpin;
  if (!is_stuck || setup.subject == Subject::program) return;
  if (self.op == Op::compute) fail(Fault::timeout, "A thread is in a loop that never ends.");
  fail(Fault::busy_wait, "A thread spins: it keeps the CPU busy instead of sleeping until woken.");
}

bool backs_off(const Thread& thread) {
  return thread.state == Thread::State::blocked && thread.wait.timer.is_short &&
         thread.idle_wakeups < kLongestBackOff;
}

bool settles(const Thread& thread) {
  return thread.state == Thread::State::blocked && thread.wait.ends_when_quiet;
}

// Nobody can run. Only now may time pass freely, and a spurious wake-up is not counted on.
void end_quiet_moment() {
  if (select(backs_off).empty()) {
    if (const Threads settling = select(settles); !settling.empty()) {
      wake(*settling.back(), Wake::timed_out);
      mark_progress();
      return;
    }
  }
  Thread* sleeper = next_sleeper();
  if (sleeper == nullptr) fail(Fault::deadlock, "Every thread waits, and none can wake another.");
  if (sleeper->wait.timer.of_test) {
    mark_progress();
  } else if (++sleeper->idle_wakeups > kMostIdleWakeups && setup.subject == Subject::test) {
    blame(*sleeper);
    fail(Fault::busy_wait, "A thread polls: with nothing to do, it keeps waking up to look.");
  }
  advance_clock_to(sleeper->wait.timer.deadline);
}

Thread& choose_next(Thread& self) {
  count_step(self);
  const auto can_run = [](const Thread& thread) { return thread.can_run(); };
  while (select(can_run).empty()) end_quiet_moment();
  disturb(self);
  return pick_runner(self, select(can_run));
}

void reschedule(Thread& self) {
  Thread& next = choose_next(self);
  if (&next != &self) backend().switch_threads(self, next);
  self.needs_mutex = nullptr;
}

}  // namespace

void yield_before(Op op, const void* object, const int* needs_mutex) {
  Thread& self = *current;
  if (self.unobserved > 0) return;
  costs_so_far.locks += op == Op::lock ? 1 : 0;
  costs_so_far.notifies += is_notify(op) ? 1 : 0;
  self.op = op;
  self.object = object;
  self.needs_mutex = needs_mutex;
  if (tracing() || (setup.traced && !self.can_run())) locate(self);
  reschedule(self);
}

void step(Op op, const void* object, const int* needs_mutex) {
  yield_before(op, object, needs_mutex);
  record(op, object);
}

Wake block(const Wait& wait, const int* needs_mutex) {
  Thread& self = *current;
  self.needs_mutex = needs_mutex;
  self.wait = wait;
  if (wait.timer.deadline <= now()) {
    self.wake = Wake::timed_out;
  } else {
    self.state = Thread::State::blocked;
    for (Thread& thread : all_threads()) thread.effort_since_a_block = 0;
    costs_so_far.sleeps += is_sleep(self.op) ? 1 : 0;
  }
  if (setup.traced) locate(self);
  reschedule(self);
  record(Op::resume, wait.object);
  return self.wake;
}

void wake(Thread& thread, Wake reason) {
  thread.state = Thread::State::ready;
  thread.wake = reason;
  if (reason != Wake::notified) return;
  thread.idle_wakeups = 0;
  costs_so_far.wakeups += is_sleep(thread.op) ? 1 : 0;
}

ThreadIndex wake_one(const void* object) {
  const Threads waiters = waiting_on(object);
  if (waiters.empty()) return kNoThread;
  Thread& chosen = pick_waiter(*current, waiters);
  wake(chosen, Wake::notified);
  return chosen.index;
}

ThreadIndex wake_all(const void* object) {
  const Threads waiters = waiting_on(object);
  for (Thread* waiter : waiters) wake(*waiter, Wake::notified);
  return waiters.empty() ? kNoThread : waiters.front()->index;
}

Thread* successor(Thread& finished) {
  mark_progress();
  const auto lives = [](const Thread& thread) { return thread.state != Thread::State::finished; };
  return select(lives).empty() ? nullptr : &choose_next(finished);
}

void mark_progress() {
  effort_at_last_progress = effort;
  for (Thread& thread : all_threads()) thread.effort_since_a_block = thread.idle_wakeups = 0;
}

Costs costs() { return costs_so_far; }

void reset_scheduler() {
  costs_so_far = {};
  effort = 0;
  effort_at_last_progress = 0;
  accesses_until_switch = kAccessesPerSlice;
}

}  // namespace explorer
