// Virtual time. It stands still while threads run, so no result depends on the machine's speed.
#pragma once

#include <ctime>

#include "explorer/engine/thread.hpp"

namespace explorer {

Time now();

// What the program sees. A loop that only reads the clock does make it move.
Time read_clock(clockid_t clock);

// Both saturate: a deadline beyond the clock's range never comes.
Time to_time(const timespec& time);
Time later(Time start, Time duration);

Timer sleep_timer(Time duration);
Timer wait_timer(Time deadline, clockid_t clock);

// The blocked thread whose deadline comes first, if any has one.
Thread* next_sleeper();
void advance_clock_to(Time time);
void reset_clock();

}  // namespace explorer
