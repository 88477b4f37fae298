#include "explorer/engine/schedule.hpp"

#include <sys/single_threaded.h>

#include <array>
#include <cstdio>

#include "explorer/engine/backend.hpp"
#include "explorer/engine/clock.hpp"
#include "explorer/engine/director.hpp"
#include "explorer/engine/lifecycle.hpp"
#include "explorer/engine/races.hpp"
#include "explorer/engine/scheduler.hpp"
#include "explorer/engine/trace.hpp"
#include "explorer/engine/tsan.hpp"
#include "explorer/explorer.hpp"
#include "explorer/stand_ins/heap.hpp"
#include "explorer/stand_ins/process_end.hpp"

namespace explorer {
namespace {

void* run_body(void* /*unused*/) {
  setup.body();
  if (setup.subject == Subject::program) return nullptr;
  for (const Thread& thread : all_threads()) {
    if (thread.joined || &thread == current) continue;
    blame(thread);
    fail(Fault::thread_leak, "A thread was never joined.");
  }
  return nullptr;
}

}  // namespace

Backend& backend() { return setup.on_real_threads ? real_threads() : fibers(); }

void name_for_tsan(const Thread& thread) {
  std::array<char, 8> name{};
  std::snprintf(name.data(), name.size(), "%d", thread.index);
  AnnotateThreadName(__FILE__, __LINE__, name.data());
}

void run_schedule(const Setup& new_setup, const Plan& plan, Board& new_board) {
  // Or shared_ptr, seeing one kernel thread, would count without atomics and seem to race.
  __libc_single_threaded = 0;
  setup = new_setup;
  board = &new_board;
  board->steps = 0;
  ++board->story.outcome.schedules;
  reset_trace();
  reset_clock();
  reset_threads();
  reset_scheduler();
  reset_heap();
  forget_exit_handlers();
  fence_seen = false;
  ended_at_step = kNotEnded;
  follow(plan);

  Thread& first = *start_thread(run_body, nullptr);
  backend().run(first);
  for (const Thread& thread : all_threads()) happens_after(&thread);
  board->story.outcome.steps += board->steps;
}

}  // namespace explorer
