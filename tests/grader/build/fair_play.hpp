// Keeps an exercise from switching off what judges it. docs/untrusted-code.md says what is left.
#pragma once

#include "grader/build/object_file.hpp"
#include "grader/result.hpp"

namespace grader {

// Compiler flags that forbid the attributes which hide code from TSan, and that list the included
// files. They need a folder to keep files in.
Strings fair_play_flags(const fs::path& workspace);

// Rewords the compile error that those flags cause, and leaves any other alone.
Failure explain_forbidden_attribute(Failure failure);

// An included file of the course that is not given, or a section or symbol that no exercise needs.
std::optional<Failure> find_foul_play(const ObjectFile& object, const fs::path& workspace);

// Arguments of objcopy, so that a global of the student's never replaces the C library's namesake.
Strings private_name_edits(const ObjectFile& object);

// Whether compiling an exercise may read this file of the course.
bool is_given(const fs::path& relative_path);

}  // namespace grader
