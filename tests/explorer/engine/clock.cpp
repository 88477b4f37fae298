#include "explorer/engine/clock.hpp"

#include "explorer/engine/lifecycle.hpp"
#include "explorer/engine/schedule.hpp"
#include "explorer/engine/scheduler.hpp"
#include "explorer/explorer.hpp"

namespace explorer {
namespace {

using namespace std::chrono_literals;

// Not zero, so that `now() + duration::max()` overflows here as it does on a real machine.
constexpr Time kUptime = 1000h;
constexpr Time kWallClockLead = 490'000h;
// A sleep promises nothing about other threads, so it may end before they have done anything. A
// timed wait is trusted to be long enough, unless it is brief.
constexpr Time kShortSleep = 10s;
constexpr Time kShortWait = 99ms;
constexpr int kFreeClockReads = 32;
constexpr Time kClockReadCost = 1us;

Time steady_now;
Time wall_clock_lead;
int reads_without_wait = 0;

}  // namespace

Time now() { return steady_now; }

Time read_clock(clockid_t clock) {
  if (current->unobserved == 0 && ++reads_without_wait > kFreeClockReads) {
    const int reads = reads_without_wait;
    // Ever faster, so that spinning until a deadline takes few steps.
    advance_clock_to(later(steady_now, kClockReadCost * (1 + reads / 1024)));
    reads_without_wait = reads;
  }
  return clock == CLOCK_REALTIME ? later(steady_now, wall_clock_lead) : steady_now;
}

Time to_time(const timespec& time) {
  constexpr auto kMostSeconds = std::chrono::duration_cast<std::chrono::seconds>(kNever).count();
  if (time.tv_sec < 0) return 0ns;
  if (time.tv_sec > kMostSeconds) return kNever;
  return later(std::chrono::seconds(time.tv_sec), Time(time.tv_nsec));
}

Time later(Time start, Time duration) {
  return duration > kNever - start ? kNever : start + duration;
}

Timer sleep_timer(Time duration) {
  return {.deadline = later(steady_now, duration), .is_short = duration <= kShortSleep};
}

Timer wait_timer(Time deadline, clockid_t clock) {
  const bool on_wall_clock = clock == CLOCK_REALTIME && deadline != kNever;
  if (on_wall_clock) deadline -= wall_clock_lead;
  return {.deadline = deadline,
          .is_short = deadline <= later(steady_now, kShortWait),
          .follows_wall_clock = on_wall_clock};
}

Thread* next_sleeper() {
  Thread* first = nullptr;
  for (Thread& thread : all_threads()) {
    if (thread.state != Thread::State::blocked) continue;
    if (thread.wait.timer.deadline < (first != nullptr ? first->wait.timer.deadline : kNever)) {
      first = &thread;
    }
  }
  return first;
}

void advance_clock_to(Time time) {
  if (time > steady_now) steady_now = time;
  reads_without_wait = 0;
  for (Thread& thread : all_threads()) {
    if (thread.state == Thread::State::blocked && thread.wait.timer.deadline <= steady_now) {
      wake(thread, Wake::timed_out);
    }
  }
}

void shift_wall_clock(Time shift) {
  wall_clock_lead += shift;
  for (Thread& thread : all_threads()) {
    if (thread.wait.timer.follows_wall_clock) thread.wait.timer.deadline -= shift;
  }
  advance_clock_to(steady_now);
}

void reset_clock() {
  steady_now = kUptime;
  wall_clock_lead = kWallClockLead;
  reads_without_wait = 0;
}

}  // namespace explorer
