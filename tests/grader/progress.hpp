// One line on standard error that says what a long command is doing.
#pragma once

#include "grader/common.hpp"

namespace grader {

// On a terminal the line is rewritten in place. Elsewhere a line is added every few seconds.
void show_progress(const std::string& text);
void clear_progress();

// For commands that report their own progress instead of that of each check inside them.
void show_only_overall_progress();
void show_overall_progress(const std::string& text);

}  // namespace grader
