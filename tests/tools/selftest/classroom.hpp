// What the tests of the instructor's tools share.
#pragma once

#include "tools/selftest/fixture.hpp"

namespace selftest {

// Runs a shell script in `folder`, which must succeed, and returns what it printed.
std::string shell(const fs::path& folder, const std::string& script);

// Stage 1's solution, with code that runs at the start of each test's process.
std::string pool_that_first(const std::string& statements);

// A folder of submissions, and what `make grade` makes of it.
class Classroom {
 public:
  fs::path path(const fs::path& name) const { return fs::absolute(scratch_ / name); }
  void hand_in(const fs::path& file, const std::string& text) const;
  Completed grade(const Strings& variables, const std::string& out = "out") const;

  // The student's line of grades.csv, after their name.
  std::string row(const std::string& student, const std::string& out = "out") const;

 private:
  Scratch scratch_;
};

}  // namespace selftest

#define EXPECT_STARTS(text, start) EXPECT_EQ((text).substr(0, std::strlen(start)), start) << (text)
#define ASSERT_OK(command) \
  if (const ::grader::Completed ran = (command); true) ASSERT_TRUE(ran.ok()) << ran.output
