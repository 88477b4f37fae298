#pragma once

#include "tools/sweep/runs.hpp"

namespace sweep {

// Plots and a table for each family, in one file that loads nothing and needs no script.
std::string page_html(const std::vector<Runs>& families);

}  // namespace sweep
