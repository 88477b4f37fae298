// Markdown tables of figures, and the count of targets that they miss.
#pragma once

#include "grader/common.hpp"

namespace bench {

double median(std::vector<double> samples);

// Each sampler's median, from turns taken in rotation, so that a change of load falls on all alike.
std::vector<double> interleaved_medians(const std::vector<std::function<double()>>& samplers,
                                        std::size_t turns);

class Report {
 public:
  static void table(std::string_view title, std::string_view caption,
                    const grader::Strings& columns);
  static void row(const grader::Strings& cells);

  // Counts a target, and returns the cell that says how it went.
  std::string verdict(bool holds);

  std::string summary() const;
  bool all_hold() const { return missed_ == 0; }

 private:
  std::size_t targets_ = 0;
  std::size_t missed_ = 0;
};

}  // namespace bench
