#pragma once

#include "grader/build/executable.hpp"

namespace grader {

// The first error alone, led by the student's own line even if it arose deep in a template.
Failure explain_build_error(const Completed& build, const Executable& executable);

}  // namespace grader
