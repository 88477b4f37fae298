// The threads of a schedule, from start to join.
#pragma once

#include <array>
#include <span>

#include "explorer/engine/thread.hpp"

namespace explorer {

inline constinit std::array<Thread, kMaxThreads> thread_table;
inline constinit std::size_t thread_count = 0;
inline std::span<Thread> all_threads() { return {thread_table.data(), thread_count}; }

// Null if the test asked for this start to fail.
Thread* start_thread(void* (*routine)(void*), void* argument);
Thread* find_thread(pthread_t id);

// Runs the thread to its end. Returns who runs next, or null if nobody is left.
Thread* live(Thread& thread);

// pthread_exit: unwinds to live().
struct ThreadExit {
  void* result;
};

void reset_threads();

}  // namespace explorer
