#include "explorer/engine/lifecycle.hpp"

#include <exception>

#include "explorer/engine/backend.hpp"
#include "explorer/engine/director.hpp"
#include "explorer/engine/scheduler.hpp"
#include "explorer/engine/trace.hpp"
#include "explorer/engine/tsan.hpp"
#include "explorer/explorer.hpp"
#include "explorer/stand_ins/thread_storage.hpp"

namespace explorer {
namespace {

struct StartFault {
  bool armed = false;
  bool lasting = false;
  bool struck = false;
  std::size_t successes_left = 0;
};

constinit StartFault start_fault;
constinit std::array<bool, kMaxThreads> claims_next{};
std::size_t started_by_tested_code = 0;

bool start_fails() {
  if (current->cannot_start_threads) return true;
  if (!start_fault.armed) return false;
  if (start_fault.successes_left > 0) {
    --start_fault.successes_left;
    return false;
  }
  start_fault.armed = start_fault.lasting;
  start_fault.struck = true;
  return true;
}

bool is_gone(const Thread& thread) {
  return thread.joined || (thread.detached && thread.state == Thread::State::finished);
}

// The lowest that is free. The system reuses ids too, and code that forgets it should fail here.
pthread_t free_id() {
  constexpr pthread_t kSpacing = 0x1000;
  pthread_t id = kSpacing;
  while (find_thread(id) != nullptr) id += kSpacing;
  return id;
}

// An old slot is the last resort: TSan would order its new thread after its old one.
Thread& free_slot() {
  if (thread_count < kMaxThreads) return thread_table[thread_count++];
  for (Thread& thread : all_threads()) {
    if (thread.joined) return thread;
  }
  fail(Fault::unsupported, "The explorer cannot run more than 512 unjoined threads.");
}

// atomic::wait hashes addresses, so a stack must be aligned alike on both back ends.
[[gnu::noinline]] void run_routine(Thread& thread) {
  alignas(64) volatile char anchor = 0;
  try {
    thread.argument = thread.routine(thread.argument);
  } catch (const ThreadExit& exit) {
    thread.argument = exit.result;
  } catch (...) {
    std::terminate();  // caught first, so that the stack unwinds alike on both back ends
  }
  destroy_thread_storage();
  anchor = anchor + 1;
}

}  // namespace

Thread* start_thread(void* (*routine)(void*), void* argument) {
  const bool of_test = current == nullptr || claims_next[current->index];
  if (current != nullptr) claims_next[current->index] = false;
  if (!of_test && start_fails()) return nullptr;
  if (!of_test) ++started_by_tested_code;

  const pthread_t id = free_id();
  Thread& thread = free_slot();
  {
    const Unobserved reuses_memory;
    thread = Thread{};
  }
  thread.index = static_cast<ThreadIndex>(&thread - thread_table.data());
  thread.of_test = of_test;
  thread.id = id;
  thread.routine = routine;
  thread.argument = argument;
  welcome(thread);
  record_origin(thread);
  backend().create(thread);
  happens_before(&thread.routine);
  return &thread;
}

Thread* find_thread(pthread_t id) {
  for (Thread& thread : all_threads()) {
    if (thread.id == id && !is_gone(thread)) return &thread;
  }
  return nullptr;
}

Thread* live(Thread& thread) {
  happens_after(&thread.routine);
  record(Op::start, nullptr);
  run_routine(thread);
  step(Op::exit, &thread);
  happens_before(&thread);
  thread.state = Thread::State::finished;
  wake_all(&thread);
  return successor(thread);
}

void reset_threads() {
  thread_count = 0;
  started_by_tested_code = 0;
  start_fault = {};
}

void claim_next_thread() { claims_next[current->index] = true; }
std::size_t threads_started() { return started_by_tested_code; }
ThreadIndex this_thread() { return current->index; }

std::size_t threads_unjoined() {
  std::size_t count = 0;
  for (const Thread& thread : all_threads()) count += !thread.of_test && !thread.joined ? 1 : 0;
  return count;
}

void fail_thread_start(std::size_t successes, bool lasting) {
  start_fault = {.armed = true, .lasting = lasting, .successes_left = successes};
}

void fail_own_thread_starts(bool fail) { current->cannot_start_threads = fail; }

bool restore_thread_starts() {
  start_fault.armed = false;
  return start_fault.struck;
}

}  // namespace explorer
