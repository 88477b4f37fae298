// Runs a Google Benchmark program and reads what it measured.
#pragma once

#include "tools/shared/session.hpp"

namespace sweep {

using namespace grader;

struct Run {
  std::string family;  // the benchmark's name without its arguments
  std::map<std::string, double> counters;

  // Throws an Error that says which benchmark lacks it.
  double counter(const std::string& name) const;
};

using Runs = std::vector<Run>;

// Optimised and without ThreadSanitizer. Throws an Error if it does not build or end well.
Runs run_benchmarks(tools::Session& session, const fs::path& file, const Submission& submission,
                    const Strings& arguments);

}  // namespace sweep
