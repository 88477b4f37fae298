// The steps that every stand-in is made of. One thread runs at a time, so nothing here locks.
//
// The engine and the stand-ins are compiled without TSan, and must not pass their own state through
// what TSan intercepts (memcpy, malloc), or it would see them race.
#pragma once

#include <cstdint>

#include "explorer/engine/thread.hpp"

namespace explorer {

// Lets the director run other threads before this one does `op`.
void yield_before(Op op, const void* object, const int* needs_mutex = nullptr);

// The same, and records the step.
void step(Op op, const void* object, const int* needs_mutex = nullptr);

Wake block(const Wait& wait, const int* needs_mutex = nullptr);
void wake(Thread& thread, Wake reason);
// Both return a thread that they woke, or kNoThread.
ThreadIndex wake_one(const void* object);
ThreadIndex wake_all(const void* object);

// The caller has finished: returns who runs next, or null if nobody is left.
Thread* successor(Thread& finished);

// Something happened that shows that nobody is merely polling.
void mark_progress();

void reset_scheduler();

// Plain accesses left before this thread must let others run: a loop on a plain variable has no
// other scheduling point.
inline constinit std::uint32_t accesses_until_switch = 0;

}  // namespace explorer
