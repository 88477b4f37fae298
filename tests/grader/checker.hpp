// Builds, runs and scores a submission.
#pragma once

#include "grader/trial.hpp"

namespace grader {

struct CheckOptions {
  std::uint64_t seed = 0;
  Explain explain = Explain::yes;
  // Then only the first failure is sure to be reported, and later tests may be left out.
  bool stop_at_first_failure = false;
  bool remember = true;  // reuse the result of the very same code, tests and seed
};

// What every remembered result depends on, besides the code and its tests.
std::string memory_key(const CheckOptions& options);

class Checker {
 public:
  Checker(const Course& course, Workshop& workshop) : course_(course), workshop_(workshop) {}

  // The exercises must be of one stage.
  StageResult check(const std::vector<const Exercise*>& exercises, const Submission& submission,
                    const CheckOptions& options);

  std::vector<TestResult> check_exercise(const Parts& parts, const CheckOptions& options);

 private:
  fs::path memory_of(const Parts& parts, const std::vector<const Test*>& tests,
                     const CheckOptions& options);
  std::optional<Culprit> find_culprit(const TestResult& failed, const Submission& submission,
                                      const CheckOptions& options);

  const Course& course_;
  Workshop& workshop_;
};

}  // namespace grader
