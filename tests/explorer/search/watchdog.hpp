// The last resort, for a child that has stopped taking steps. It goes by the child's CPU time and
// state, never by the wall clock, so a busy machine cannot set it off.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>

#include "explorer/engine/schedule.hpp"

namespace explorer {

struct Alarm {
  Fault fault = Fault::none;
  const char* message = "";
};

class Watchdog {
 public:
  static constexpr int kIntervalMs = 20;

  Watchdog(pid_t child, Subject subject) : child_(child), subject_(subject) {}

  Alarm look(std::uint64_t heartbeat);

 private:
  pid_t child_;
  Subject subject_;
  std::uint64_t last_heartbeat_ = 0;
  std::chrono::nanoseconds cpu_at_last_heartbeat_{0};
  int looks_asleep_ = 0;
};

}  // namespace explorer
