// Grades one student after another, the same way on an instructor's machine and on Gradescope.
#pragma once

#include "tools/class/hand_in.hpp"
#include "tools/class/scheme.hpp"

namespace tools {

struct Marking {
  grader::StageResult result;
  std::string note;  // what a score alone would not explain
};

class Examiner {
 public:
  Examiner(const Scheme& scheme, const Options& options, grader::Runner& runner);

  // Throws an Error unless the references pass, so that a faulty private test or a machine on
  // which the tests cannot run fails nobody.
  void require_references_pass();

  Marking mark(const HandIn& hand_in);

  // The same for as long as `mark` would give the same.
  std::string key_of(const HandIn& hand_in) const;

  grader::Workshop& workshop() { return workshop_; }

 private:
  const Scheme& scheme_;
  grader::Workshop workshop_;
  grader::Checker checker_{scheme_.course(), workshop_};
  grader::CheckOptions options_;
  std::string identity_ = scheme_.identity() + workshop_.toolchain().identity();
};

// The student's report, and the same in Gradescope's format.
std::string report_text(const Marking& marking, const grader::Course& course);
std::string report_json(const Marking& marking, const grader::Course& course);

}  // namespace tools
