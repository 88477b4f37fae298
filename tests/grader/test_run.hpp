// Runs an exercise's tests, each in processes of its own.
#pragma once

#include "grader/checker.hpp"

namespace grader {

struct TestRun {
  std::vector<TestResult> results;
  bool repeatable = true;  // false if something was killed from outside
};

TestRun run_tests(Workshop& workshop, const Executable& executable,
                  const std::vector<const Test*>& tests, const CheckOptions& options);

}  // namespace grader
