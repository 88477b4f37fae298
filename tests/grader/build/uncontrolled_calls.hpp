#pragma once

#include "grader/build/runner.hpp"
#include "grader/result.hpp"

namespace grader {

// A call in this object file that blocks or runs code in a way which the explorer cannot steer.
std::optional<Failure> find_uncontrolled_call(Runner& runner, const fs::path& object);

}  // namespace grader
