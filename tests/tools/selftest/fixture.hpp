// What the course's own tests share.
#pragma once

#include <gtest/gtest.h>

#include "grader/checker.hpp"
#include "grader/parallel.hpp"
#include "grader/text.hpp"

namespace selftest {

using namespace grader;

const Course& course();
Workshop& workshop();
Checker& checker();

// The Makefile's variable, or `otherwise`.
std::string variable(const char* name, const std::string& otherwise = "");

// Runs make in `folder`, as a user would. Both output streams are captured.
Completed make(const Strings& arguments, const fs::path& folder = ".");

// A submission in a folder of its own. What it lacks is borrowed from the solutions.
class Attempt {
 public:
  Attempt() = default;
  Attempt(const std::string& exercise, const std::string& text) { put(exercise, text); }

  void put(const std::string& exercise, const std::string& text);
  fs::path folder() const { return scratch_ / "attempt"; }
  std::string from() const { return "FROM=" + folder().string(); }
  Parts parts(const std::string& exercise) const;
  std::vector<TestResult> check(const std::string& exercise, const CheckOptions& options) const;

 private:
  Scratch scratch_;
};

std::string solution(const std::string& exercise);

// The solution with one piece of text, which must be there, replaced.
std::string solution_with(const std::string& exercise, std::string_view from, std::string_view to);

std::string describe(const TestResult& failed);

inline bool lacks(std::string_view text, std::string_view part) { return !contains(text, part); }

}  // namespace selftest

#define EXPECT_CONTAINS(text, part) EXPECT_PRED2(::grader::contains, text, part)
#define EXPECT_LACKS(text, part) EXPECT_PRED2(::selftest::lacks, text, part)

#define NEEDS_SOLUTIONS() \
  if (!::std::filesystem::is_directory("solutions")) GTEST_SKIP() << "No solutions/ here."
