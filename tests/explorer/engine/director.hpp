// Makes every choice of a schedule, from a seed or a script, and records them as a script.
#pragma once

#include "explorer/engine/thread.hpp"

namespace explorer {

void follow(const Plan& plan);
void welcome(Thread& thread);

// May wake a waiter for no reason, or let a short timer overtake the running threads.
void disturb(Thread& self);
Thread& pick_runner(Thread& self, Threads runnable);
Thread& pick_waiter(Thread& self, Threads waiters);

}  // namespace explorer
