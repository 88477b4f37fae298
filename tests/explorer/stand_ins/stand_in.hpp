// The linker sends every call of `name` to its stand-in (--wrap); the build finds them by name.
#pragma once

#include "explorer/engine/thread.hpp"

#define STAND_IN(Result, name, ...)             \
  extern "C" Result __real_##name(__VA_ARGS__); \
  extern "C" Result __wrap_##name(__VA_ARGS__)

// Outside a schedule the real function does the work.
#define PASS_THROUGH(name, ...)                                          \
  if (::explorer::current == nullptr) return __real_##name(__VA_ARGS__); \
  ::explorer::current->site = __builtin_return_address(0)

namespace explorer {

// Tells TSan that a library function uses `object`, so that it sees a race with its destruction.
void touch(const void* object, bool writes = false);

}  // namespace explorer
