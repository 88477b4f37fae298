// What a test can ask of the explorer while a schedule runs. None of these calls orders memory
// accesses, so a test that uses them hides no data race in the code that it tests.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#include "explorer/records.hpp"

namespace explorer {

// Returns once no other thread can go on. Only short timers are waited for.
void settle();

// Sleeps in virtual time, which costs no real time.
void pass_time(std::chrono::nanoseconds duration);

// Sets the system clock forward or back, as an administrator might. The steady clock ignores it.
void shift_wall_clock(std::chrono::nanoseconds shift);

// This thread's next sleep ends halfway with EINTR, as if a signal had been handled.
void interrupt_next_sleep();

// A number below `bound`, different from schedule to schedule. Failures are shrunk towards 0.
std::uint32_t draw(std::uint32_t bound);

// A place where another thread may run.
void allow_switch();
// The same, and the others most likely run until they block.
void dawdle();
// The opposite: for its next few thousand steps, no other thread runs unless this one blocks.
void take_head_start();

// Holds this thread until `signal(event)`.
void await(const void* event);
// The same, but false as soon as no other thread can go on.
bool await_or_settle(const void* event);
void signal(const void* event);

// Threads are the tested code's own, unless the test claims them just before starting them.
void claim_next_thread();
std::size_t threads_started();
std::size_t threads_unjoined();
ThreadIndex this_thread();

// After `successes` more starts, one start fails; if `lasting`, so does every later one.
void fail_thread_start(std::size_t successes, bool lasting);
// Ends that, and tells whether any start failed.
bool restore_thread_starts();
// Every start that this very thread makes from now on fails, or works again.
void fail_own_thread_starts(bool fail);

// What the schedule has cost so far, in events that are slow on a real machine. The test's own
// waits (settle, pass_time, await) and spurious wake-ups are not counted.
struct Costs {
  std::uint64_t locks = 0;
  std::uint64_t sleeps = 0;    // on a condition variable, an atomic or a semaphore
  std::uint64_t wakeups = 0;   // of such sleepers
  std::uint64_t notifies = 0;  // whether or not anybody was woken
};
Costs costs();

// What `new` has handed out and `delete` has not taken back, large blocks aside.
std::size_t bytes_in_use();
// For the rest of the schedule `new` reuses deleted blocks, as a real allocator does. That shows
// code which takes an address for a name, and hides some uses of deleted objects.
void reuse_deleted_memory();

// True only in the rerun that records a failure's story, so that notes cost nothing elsewhere.
bool tracing();
void note(const char* text);

[[noreturn]] void fail(Fault fault, const char* message, const char* rule = "");

// Ends the process here and now, with the schedule passed.
[[noreturn]] inline void pass() { fail(Fault::none, ""); }

// While one exists, this thread keeps running and TSan ignores it: for a test's bookkeeping.
class Unobserved {
 public:
  Unobserved();
  Unobserved(const Unobserved&) = delete;
  Unobserved& operator=(const Unobserved&) = delete;
  ~Unobserved();
};

}  // namespace explorer
