// Turns ThreadSanitizer's reports into failures, or, if races are allowed, into scheduling points.
#pragma once

#include "explorer/records.hpp"

namespace explorer {

// TSan does not model fences, so a race reported after one may be false.
inline constinit bool fence_seen = false;

// Makes this access a scheduling point if it is known to race.
void switch_if_racy(Op op, const void* address, const void* caller);

// Like fail(), but calls nothing that TSan intercepts, so it is safe inside a report.
[[noreturn]] void end_with(Fault fault, const char* message, const char* rule);

}  // namespace explorer
