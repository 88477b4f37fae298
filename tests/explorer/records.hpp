// What a schedule leaves behind. These records cross process boundaries as plain bytes, so they
// hold no pointers and own no memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace explorer {

inline constexpr std::size_t kMaxThreads = 512;
using ThreadIndex = std::uint16_t;
inline constexpr ThreadIndex kNoThread = 0xffff;

// Too long a text is cut. Loops, because TSan would take memcpy for an access by the program.
template <std::size_t Capacity>
class Text {
 public:
  void clear() { size_ = 0; }
  void append(const char* text) {
    while (*text != '\0' && size_ < Capacity) characters_[size_++] = *text++;
  }
  void assign(const char* text) {
    clear();
    append(text);
  }
  std::string_view view() const {
    return {characters_.data(), size_ < Capacity ? size_ : Capacity};
  }

 private:
  std::uint32_t size_ = 0;
  std::array<char, Capacity> characters_;
};

template <class T, std::size_t Capacity>
class List {
 public:
  void clear() { size_ = 0; }
  bool full() const { return size_ >= Capacity; }
  std::size_t size() const { return full() ? Capacity : size_; }
  // Past the capacity the last element is reused.
  T& grow() { return elements_[full() ? Capacity - 1 : size_++]; }
  std::span<T> view() { return {elements_.data(), size()}; }
  std::span<const T> view() const { return {elements_.data(), size()}; }

 private:
  std::uint32_t size_ = 0;
  std::array<T, Capacity> elements_;
};

// A return address, counted from the start of the executable.
using CodeAddress = std::uint32_t;
using Stack = List<CodeAddress, 30>;  // innermost call first

enum class Op : std::uint8_t {
  start,
  spawn,
  spawn_fails,
  join,
  exit,
  lock,
  try_lock,
  unlock,
  wait,  // on a condition variable
  notify_one,
  notify_all,
  park,  // on a futex: atomic::wait, a latch or a future
  unpark,
  acquire,  // a semaphore
  release,
  once,
  barrier,
  load,
  store,
  exchange,
  count,  // an atomic increment or decrement of the kind that reference counts use
  update,
  read,  // a plain access that is known to race
  write,
  throws,
  yield,
  compute,  // a long stretch without synchronisation
  dawdle,   // a test makes this thread slow
  sleep,
  resume,
  settle,
  hold,  // a test keeps this thread waiting
  note,
};

enum class Wake : std::uint8_t { none, notified, spuriously, timed_out };

enum class Fault : std::uint8_t {
  none,
  assertion,
  data_race,
  use_after_destroy,
  deadlock,
  thread_leak,
  busy_wait,
  crash,
  exited,
  timeout,
  endless_output,
  out_of_memory,
  unsupported,
};

// A choice that differs from the default: let the running thread go on.
struct Deviation {
  enum class Kind : std::uint8_t { wake_spuriously, fire_timer, switch_to, notify };
  ThreadIndex thread;  // the choice came at this thread's step, so it survives edits elsewhere
  std::uint32_t step;
  Kind kind;
  ThreadIndex target;
};

// Everything that decides one schedule.
struct Plan {
  std::uint64_t seed = 0;
  std::uint32_t expected_steps = 0;
  std::uint32_t racy_sites = 0;  // how many of the known racing accesses are scheduling points
  bool scripted = false;         // follow `deviations` instead of the seed
  List<std::uint32_t, 256> draws;
  List<Deviation, 4096> deviations;
};

struct Step {
  ThreadIndex thread;
  Op op;
  Wake wake;
  ThreadIndex other;  // the thread started, joined or woken
  std::uint64_t object;
  Stack stack;
  Text<100> note;
};

struct ThreadRecord {
  enum class State : std::uint8_t { ready, waiting, finished, joined };
  State state;
  Op op;
  ThreadIndex other;  // who holds the mutex, or is being joined
  bool of_test;
  Stack stack;
  Stack origin;
};

struct Access {
  ThreadIndex thread;
  bool writes;
  Stack stack;
};

struct Trace {
  std::uint32_t steps_left_out = 0;
  ThreadIndex culprit = kNoThread;  // the thread that was running at the failure
  List<Access, 2> accesses;         // of a data race, the earlier first
  List<ThreadRecord, kMaxThreads> threads;
  List<Step, 4096> steps;
};

struct Outcome {
  Fault fault = Fault::none;
  bool killed = false;  // from outside, so a rerun would be slow and might end otherwise
  int exit_status = 0;
  std::uint32_t schedules = 0;  // the failing one included
  std::uint64_t steps = 0;
  Text<8> rule;  // named by the test, if it knows
  Text<1500> message;
  Text<600> output;  // the end of what the last schedule printed
};

struct RacySites {
  List<CodeAddress, 256> code;
  List<std::uintptr_t, 64> variables;
};

struct Story {
  bool of_test = false;  // rather than of a whole program
  bool on_real_threads = false;
  Outcome outcome;
  Plan plan;
  RacySites racy_sites;
  Trace trace;
};

}  // namespace explorer
