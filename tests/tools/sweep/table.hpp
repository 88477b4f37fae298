// Figures in rows and columns, for the terminal and for the page.
#pragma once

#include "tools/sweep/runs.hpp"

namespace sweep {

struct Table {
  std::string title;
  std::vector<Strings> rows;  // the first holds the headings
};

// Three significant digits or more, and no exponent.
std::string figure(double value);

Table sweep_table(const Runs& family);

// `reference` is empty if there is none.
Table race_table(const Runs& own, const Runs& reference);

std::string table_text(const Table& table);

}  // namespace sweep
