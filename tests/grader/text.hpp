#pragma once

#include "grader/common.hpp"

namespace grader {

bool contains(std::string_view text, std::string_view part);
std::string_view trim(std::string_view text);
std::string lower_case(std::string text);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
std::vector<std::string_view> lines_of(std::string_view text);
std::string join(const Strings& parts, std::string_view separator);
Strings operator+(Strings first, const Strings& second);

// "1 test", "2 tests".
std::string count_of(std::size_t count, std::string_view noun, std::string_view ending = "s");

// Lines of at most `width` columns, each indented and ended.
std::string wrap(std::string_view text, std::size_t indent, std::size_t width = 80);

// Without the control characters that would steer a terminal.
std::string printable(std::string_view text);

// For a command that the user may paste into a shell.
std::string shell_quoted(const std::string& word);

// Names content in the build cache.
std::string fingerprint(std::string_view content);

}  // namespace grader
