#include "explorer/engine/trace.hpp"

#include <unwind.h>

#include "explorer/engine/lifecycle.hpp"
#include "explorer/explorer.hpp"

extern "C" char __executable_start[];
extern "C" char _etext[];

namespace explorer {
namespace {

Trace& trace() { return board->story.trace; }

ThreadRecord& record_of(const Thread& thread) { return trace().threads.view()[thread.index]; }

_Unwind_Reason_Code add_frame(_Unwind_Context* context, void* into) {
  Stack& stack = *static_cast<Stack*>(into);
  int interrupted = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
  // A signal's frame holds the faulting instruction itself, not the one after a call.
  const CodeAddress code = to_code_address(reinterpret_cast<const void*>(address + interrupted));
  if (code != 0) stack.grow() = code;
  return stack.full() ? _URC_END_OF_STACK : _URC_NO_REASON;
}

ThreadRecord::State final_state(const Thread& thread) {
  if (thread.joined) return ThreadRecord::State::joined;
  if (thread.state == Thread::State::finished) return ThreadRecord::State::finished;
  return thread.can_run() ? ThreadRecord::State::ready : ThreadRecord::State::waiting;
}

}  // namespace

CodeAddress to_code_address(const void* address) {
  const char* code = static_cast<const char*>(address);
  if (code < __executable_start || code >= _etext) return 0;
  return static_cast<CodeAddress>(code - __executable_start);
}

void* from_code_address(CodeAddress address) { return __executable_start + address; }

void capture(Stack& stack) {
  const Unobserved takes_locks;
  stack.clear();
  _Unwind_Backtrace(add_frame, &stack);
}

bool tracing() { return setup.traced && board->steps >= setup.trace_from_step; }

void locate(const Thread& self) { capture(record_of(self).stack); }

void record_origin(const Thread& started) {
  if (!setup.traced) return;
  if (started.index == trace().threads.size()) trace().threads.grow();
  record_of(started).stack.clear();
  capture(record_of(started).origin);
}

void append_step(Op op, const void* object, ThreadIndex other) {
  if (current->unobserved > 0 && op != Op::note) return;
  if (!tracing()) {
    ++trace().steps_left_out;
    return;
  }
  const Unobserved copies_a_stack;
  Step& step = trace().steps.grow();
  step.thread = current->index;
  step.op = op;
  step.wake = current->wake;
  step.other = other;
  step.object = reinterpret_cast<std::uintptr_t>(object);
  step.stack = record_of(*current).stack;
  step.note.clear();
}

void note(const char* text) {
  if (!tracing()) return;
  append_step(Op::note, nullptr, kNoThread);
  Step& step = trace().steps.view().back();
  capture(step.stack);
  step.note.assign(text);
}

void blame(const Thread& thread) { trace().culprit = thread.index; }

void record_final_states() {
  if (!setup.traced) return;
  for (const Thread& thread : all_threads()) {
    ThreadRecord& record = record_of(thread);
    record.state = final_state(thread);
    record.of_test = thread.of_test;
    record.op = thread.op;
    record.other = kNoThread;
    if (thread.state == Thread::State::ready && !thread.can_run()) {
      record.op = Op::lock;
      record.other = static_cast<ThreadIndex>(*thread.needs_mutex - 1);
    } else if (thread.op == Op::join) {
      record.other = static_cast<const Thread*>(thread.object)->index;
    }
  }
}

void reset_trace() {
  trace().steps_left_out = 0;
  trace().culprit = kNoThread;
  trace().accesses.clear();
  trace().threads.clear();
  trace().steps.clear();
}

}  // namespace explorer
