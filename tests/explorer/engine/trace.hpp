// Records who did what, and where. Unwinding is slow, so only a failure's rerun is traced.
#pragma once

#include "explorer/engine/schedule.hpp"
#include "explorer/engine/thread.hpp"

namespace explorer {

CodeAddress to_code_address(const void* address);
void* from_code_address(CodeAddress address);
void capture(Stack& stack);

// Remembers where the running thread is; its next steps are recorded there.
void locate(const Thread& self);
void record_origin(const Thread& started);
void append_step(Op op, const void* object, ThreadIndex other);

inline void record(Op op, const void* object, ThreadIndex other = kNoThread) {
  if (setup.traced) append_step(op, object, other);
}

// Names the thread that the coming failure is about, if that is not the running one.
void blame(const Thread& thread);
void record_final_states();
void reset_trace();

}  // namespace explorer
