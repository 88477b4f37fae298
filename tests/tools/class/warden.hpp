// The process that stands over one command of a student's, and holds it to its limits.
#pragma once

#include <sys/types.h>

#include "grader/build/runner.hpp"

namespace tools {

inline constexpr std::string_view kWardenCommand = "warden";

// The warden's exit statuses, beside the command's own lower ones. Any between these two means
// that a signal from outside ended the warden itself.
inline constexpr int kWardenFailed = 125;
inline constexpr int kCommandKilled = 255;

struct Limits {
  unsigned cpu_seconds = 0;
  unsigned wall_seconds = 0;
  std::size_t address_space = 0;  // 0 is no limit
  uid_t user = 0;                 // to run as; 0 keeps the warden's own
};

// What follows the program's name.
grader::Strings warden_arguments(const Limits& limits, const grader::Strings& command);

// Takes what follows kWardenCommand. No process of the command's is left when it returns.
int run_warden(const grader::Strings& arguments);

}  // namespace tools
