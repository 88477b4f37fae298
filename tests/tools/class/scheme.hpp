// How a class is graded: the stage, its points and tests, the seed, and what may be borrowed.
#pragma once

#include "tools/class/commands.hpp"
#include "tools/shared/file_set.hpp"

namespace tools {

// "1-3", "2" or "1,3-4", as the value of the named variable.
grader::StageNumbers stage_numbers(const grader::Course& course, std::string_view variable,
                                   const std::string& value);

class Scheme {
 public:
  Scheme(const Session& session, const Settings& settings);
  Scheme(const Scheme&) = delete;
  Scheme& operator=(const Scheme&) = delete;

  // With the GRADING file's changes.
  const grader::Course& course() const { return course_; }
  const grader::Stage& stage() const { return *stage_; }
  std::uint64_t seed() const { return seed_; }
  const grader::StageNumbers& released() const { return released_; }

  // The GRADING file, as grading.toml, and the private tests that it names.
  const FileSet& private_files() const { return private_files_; }

  // Changes with anything here or in the course that can change a grade; not with the machine.
  std::string identity() const;

 private:
  void apply_grading(const grader::fs::path& file);

  grader::Course course_;
  grader::Stage* stage_ = nullptr;
  std::uint64_t seed_;
  grader::StageNumbers released_;
  FileSet private_files_;
};

}  // namespace tools
