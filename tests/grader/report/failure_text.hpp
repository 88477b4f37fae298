// One failure, told in full.
#pragma once

#include "grader/report/palette.hpp"
#include "grader/result.hpp"

namespace grader {

enum class Length : std::uint8_t { brief, whole };  // brief keeps only a long story's end

// One sentence or two: "Deadlock: every thread waits...".
std::string headline_of(const Failure& failure);

std::string failure_text(const Failure& failure, const Palette& palette, Length length);

}  // namespace grader
