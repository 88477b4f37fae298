// The waits and guards of explorer.hpp.
#include "explorer/engine/clock.hpp"
#include "explorer/engine/scheduler.hpp"
#include "explorer/engine/trace.hpp"
#include "explorer/engine/tsan.hpp"
#include "explorer/explorer.hpp"

namespace explorer {
namespace {

// No scheduling point first: the caller has just checked its condition, and must not miss a signal.
Wake hold(Op op, const Wait& wait) {
  current->op = op;
  current->object = wait.object;
  if (tracing()) locate(*current);
  record(op, wait.object);
  return block(wait);
}

}  // namespace

void settle() { hold(Op::settle, {.ends_when_quiet = true}); }

void pass_time(std::chrono::nanoseconds duration) {
  hold(Op::sleep, {.timer = {.deadline = later(now(), duration), .of_test = true}});
}

void allow_switch() { yield_before(Op::note, nullptr); }

void dawdle() { yield_before(Op::dawdle, nullptr); }

// It ends, in case this thread spins until another has run.
void take_head_start() {
  constexpr std::uint32_t kSteps = 4000;
  current->has_head_start_until = current->steps + kSteps;
}

void interrupt_next_sleep() { current->next_sleep_is_interrupted = true; }

void await(const void* event) { hold(Op::hold, {.object = event}); }

bool await_or_settle(const void* event) {
  return hold(Op::settle, {.object = event, .ends_when_quiet = true}) == Wake::notified;
}

void signal(const void* event) {
  mark_progress();
  wake_all(event);
}

Unobserved::Unobserved() {
  if (current == nullptr || current->unobserved++ > 0) return;
  __tsan_ignore_thread_begin();
  AnnotateIgnoreSyncBegin(__FILE__, __LINE__);
}

Unobserved::~Unobserved() {
  if (current == nullptr || --current->unobserved > 0) return;
  AnnotateIgnoreSyncEnd(__FILE__, __LINE__);
  __tsan_ignore_thread_end();
}

}  // namespace explorer
