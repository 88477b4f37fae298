// What the stand-ins for atomics of every size share.
#pragma once

#include <atomic>

#include "explorer/engine/scheduler.hpp"
#include "explorer/stand_ins/heap.hpp"

namespace explorer {

using Order = std::memory_order;

// The scheduling point. It is inlined, so that the site is that of the stand-in's caller.
[[gnu::always_inline]] inline void before(Op op, const void* atomic) {
  if (current == nullptr) return;
  current->site = __builtin_return_address(0);
  step(op, atomic);
  check_alive(atomic);
}

}  // namespace explorer
