// A thread of the program under test, as the scheduler sees it.
#pragma once

#include <pthread.h>

#include <chrono>
#include <cstdint>
#include <span>

#include "explorer/records.hpp"

namespace explorer {

using Time = std::chrono::nanoseconds;  // on the virtual steady clock
inline constexpr Time kNever = Time::max();

struct Timer {
  Time deadline = kNever;
  bool is_short = false;  // so short that a running thread may well be slower
  bool follows_wall_clock = false;
  bool of_test = false;
};

struct Wait {
  const void* object = nullptr;
  Timer timer = {};
  bool may_end_spuriously = false;
  bool ends_when_quiet = false;
};

struct Thread {
  enum class State : std::uint8_t { ready, blocked, finished };

  ThreadIndex index = 0;
  State state = State::ready;
  Op op = Op::start;  // what it does next, to `object`
  Wake wake = Wake::none;
  bool of_test = false;
  bool detached = false;
  bool being_joined = false;
  bool joined = false;
  bool cannot_start_threads = false;
  bool next_sleep_is_interrupted = false;
  const void* object = nullptr;
  const void* site = nullptr;  // the caller of the stand-in that it is in
  // The owner field of the mutex that it needs: it cannot run while that is positive.
  const int* needs_mutex = nullptr;
  Wait wait;

  std::uint64_t priority = 0;
  std::uint32_t steps = 0;
  std::uint32_t spins = 0;  // consecutive steps of the kinds that a spin loop is made of
  std::uint32_t effort_since_a_block = 0;  // of any thread
  std::uint32_t idle_wakeups = 0;
  std::uint32_t has_head_start_until = 0;  // of its steps
  int unobserved = 0;

  pthread_t id = 0;
  void* (*routine)(void*) = nullptr;
  void* argument = nullptr;  // and, once it has finished, its result

  bool can_run() const {
    return state == State::ready && (needs_mutex == nullptr || *needs_mutex <= 0);
  }
  int owner_mark() const { return index + 1; }
};

using Threads = std::span<Thread* const>;

// Null outside a schedule, where every stand-in passes its call through.
inline constinit thread_local Thread* current = nullptr;

}  // namespace explorer
