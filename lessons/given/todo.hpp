// `todo("...")` marks code that is still to be written. It is given: do not edit it.
#pragma once

#include <cstdio>
#include <cstdlib>

namespace workerpool {

inline constexpr int kTodoExitStatus = 86;

// Ends the program rather than throwing, because a pool catches what its jobs throw.
[[noreturn]] inline void todo(const char* what, const char* file = __builtin_FILE(),
                              int line = __builtin_LINE()) {
  std::fflush(stdout);
  std::fprintf(stderr, "\nNot written yet: %s (%s:%d)\n", what, file, line);
  std::_Exit(kTodoExitStatus);
}

}  // namespace workerpool
