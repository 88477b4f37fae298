#pragma once

#include "grader/common.hpp"

namespace tools {

// Any bytes as UTF-8 that XML allows, without control characters.
std::string well_formed(std::string_view text);

// For the content or a quoted attribute of an HTML or XML element.
std::string markup_escaped(std::string_view text);

}  // namespace tools
