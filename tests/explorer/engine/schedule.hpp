// Runs one schedule: a body and the threads that it starts, one step at a time.
#pragma once

#include <atomic>
#include <cstdint>

#include "explorer/records.hpp"

namespace explorer {

using Body = void (*)();

enum class Subject : std::uint8_t {
  test,     // must join every thread, and must not poll, spin for long or exit
  program,  // may do all that
};

struct Setup {
  Body body = nullptr;
  Body refresh = nullptr;  // readies a process that runs several schedules of a program for each
  Subject subject = Subject::test;
  bool races_fail = true;
  bool on_real_threads = false;
  bool traced = false;
  std::uint32_t trace_from_step = 0;
};

// Shared with the process that watches, because a failing schedule never returns.
struct Board {
  std::atomic<std::uint64_t> heartbeat = 0;
  std::uint32_t steps = 0;  // of the latest schedule
  bool finished = false;
  Story story;  // its plan is the one that the latest schedule really followed
};

// Returns if the schedule passes, unless a program leaves threads that do not finish. Then, and
// after a failure, the process ends.
void run_schedule(const Setup& setup, const Plan& plan, Board& board);

// Makes crashes, std::terminate and TSan's reports failures. Call it once in a process.
void catch_faults();

const char* describe_signal(int number);

// Ends the process without running anything of the program's.
[[noreturn]] void end_process();

// The running schedule's.
inline constinit Setup setup;
inline constinit Board* board = nullptr;

// Set once a program's main has returned. Its other threads may then finish, so that the process
// can serve another schedule; but the real program is over, so nothing that they do is a fault.
inline constexpr std::uint32_t kNotEnded = UINT32_MAX;
inline constinit std::uint32_t ended_at_step = kNotEnded;

}  // namespace explorer
