#pragma once

#include "grader/build/runner.hpp"
#include "grader/result.hpp"

namespace grader {

// What an object file calls but does not define.
Strings undefined_symbols(Runner& runner, const fs::path& object);

// A call that blocks or runs code in a way which the explorer cannot steer.
std::optional<Failure> find_uncontrolled_call(const Strings& symbols);

}  // namespace grader
