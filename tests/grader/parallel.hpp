#pragma once

#include "grader/common.hpp"

namespace grader {

// As many as this process may use, by its affinity, its container's quota and the JOBS variable.
std::size_t usable_cores();

// Calls work(0) to work(count - 1), begun in that order, on up to usable_cores() threads. After an
// exception no further call begins, and the first is rethrown.
void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace grader
