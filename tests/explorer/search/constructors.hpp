// The build moves the tested code's static constructors to a section of their own, so that none of
// that code runs in the process which watches it and writes down the outcome.
#pragma once

#include <span>

extern "C" {
[[gnu::weak]] extern void (*__start_deferred_constructors[])();
[[gnu::weak]] extern void (*__stop_deferred_constructors[])();
}

namespace explorer {

inline void run_deferred_constructors() {
  for (const auto construct :
       std::span(__start_deferred_constructors, __stop_deferred_constructors)) {
    construct();
  }
}

}  // namespace explorer
