#include <sys/time.h>

#include <cerrno>
#include <chrono>
#include <utility>

#include "explorer/engine/clock.hpp"
#include "explorer/engine/scheduler.hpp"
#include "explorer/stand_ins/stand_in.hpp"

namespace explorer {
namespace {

using std::chrono::microseconds;
using std::chrono::seconds;

timespec to_timespec(Time time) {
  return {.tv_sec = time / seconds(1), .tv_nsec = (time % seconds(1)).count()};
}

// As nanosleep.
int sleep_for(Time duration, timespec* left) {
  step(Op::sleep, nullptr);
  const bool is_interrupted =
      duration > Time(1) && std::exchange(current->next_sleep_is_interrupted, false);
  const Time unslept = is_interrupted ? duration / 2 : Time(0);
  block({.timer = sleep_timer(duration - unslept)});
  if (!is_interrupted) return 0;
  if (left != nullptr) *left = to_timespec(unslept);
  errno = EINTR;
  return -1;
}

}  // namespace

// std::chrono::steady_clock::now()
STAND_IN(Time::rep, _ZNSt6chrono3_V212steady_clock3nowEv) {
  PASS_THROUGH(_ZNSt6chrono3_V212steady_clock3nowEv);
  return read_clock(CLOCK_MONOTONIC).count();
}

// std::chrono::system_clock::now()
STAND_IN(Time::rep, _ZNSt6chrono3_V212system_clock3nowEv) {
  PASS_THROUGH(_ZNSt6chrono3_V212system_clock3nowEv);
  return read_clock(CLOCK_REALTIME).count();
}

// TSan's runtime calls clock_gettime, so the build renames only the explored code's calls.
extern "C" int explored_clock_gettime(clockid_t clock, timespec* result) {
  if (current == nullptr) return clock_gettime(clock, result);
  *result = to_timespec(read_clock(clock));
  return 0;
}

STAND_IN(int, gettimeofday, timeval* result, struct timezone* zone) {
  PASS_THROUGH(gettimeofday, result, zone);
  const Time time = read_clock(CLOCK_REALTIME);
  *result = {.tv_sec = time / seconds(1), .tv_usec = time % seconds(1) / microseconds(1)};
  return 0;
}

STAND_IN(time_t, time, time_t* result) {
  PASS_THROUGH(time, result);
  const time_t time = read_clock(CLOCK_REALTIME) / seconds(1);
  if (result != nullptr) *result = time;
  return time;
}

STAND_IN(int, nanosleep, const timespec* duration, timespec* left) {
  PASS_THROUGH(nanosleep, duration, left);
  return sleep_for(to_time(*duration), left);
}

STAND_IN(int, clock_nanosleep, clockid_t clock, int flags, const timespec* time, timespec* left) {
  PASS_THROUGH(clock_nanosleep, clock, flags, time, left);
  const int result = flags == TIMER_ABSTIME ? sleep_for(to_time(*time) - read_clock(clock), nullptr)
                                            : sleep_for(to_time(*time), left);
  return result == 0 ? 0 : EINTR;
}

STAND_IN(int, usleep, unsigned duration) {
  PASS_THROUGH(usleep, duration);
  return sleep_for(microseconds(duration), nullptr);
}

STAND_IN(unsigned, sleep, unsigned duration) {
  PASS_THROUGH(sleep, duration);
  timespec left{};
  sleep_for(seconds(duration), &left);
  return static_cast<unsigned>(left.tv_sec + (left.tv_nsec > 0 ? 1 : 0));
}

}  // namespace explorer
