#pragma once

#include "explorer/records.hpp"
#include "grader/build/executable.hpp"

namespace grader {

Narrative narrate(Workshop& workshop, const Executable& executable, const explorer::Story& story);

}  // namespace grader
