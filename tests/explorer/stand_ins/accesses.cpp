// Plain reads and writes, on their way to TSan.
#include "explorer/engine/races.hpp"
#include "explorer/engine/scheduler.hpp"
#include "explorer/engine/trace.hpp"
#include "explorer/engine/tsan.hpp"
#include "explorer/explorer.hpp"
#include "explorer/stand_ins/heap.hpp"
#include "explorer/stand_ins/stand_in.hpp"

namespace explorer {
namespace {

[[gnu::always_inline]] inline bool needs_a_look(const void* address) {
  return current != nullptr &&
         (--accesses_until_switch == 0 || is_freed(address) || !setup.races_fail);
}

[[gnu::noinline]] void look_at(Op op, const void* address, const void* caller) {
  if (accesses_until_switch == 0) {
    accesses_until_switch = 1;
    step(Op::compute, nullptr);
  }
  if (!setup.races_fail) switch_if_racy(op, address, caller);
  check_alive(address);
}

}  // namespace

#define ACCESS(name, op)                                                          \
  STAND_IN(void, __tsan_##name, void* address) {                                  \
    if (needs_a_look(address)) look_at(op, address, __builtin_return_address(0)); \
    [[clang::musttail]] return __real___tsan_##name(address);                     \
  }

#define ACCESSES(size)         \
  ACCESS(read##size, Op::read) \
  ACCESS(write##size, Op::write)

ACCESSES(1)
ACCESSES(2)
ACCESSES(4)
ACCESSES(8)
ACCESSES(16)
ACCESS(vptr_read, Op::read)

void touch(const void* object, bool writes) {
  check_alive(object);
  // The library function that called us is not instrumented, so TSan lacks its caller's line.
  Stack callers;
  if (tracing()) capture(callers);
  const auto frames = callers.view();
  for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
    __tsan_func_entry(from_code_address(*frame));
  }
  (writes ? __tsan_write1_pc : __tsan_read1_pc)(object, __builtin_return_address(0));
  for (std::size_t i = 0; i < frames.size(); ++i) __tsan_func_exit();
}

}  // namespace explorer
