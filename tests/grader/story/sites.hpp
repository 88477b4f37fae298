// Finds the line in a stack that a student cares about.
#pragma once

#include "explorer/records.hpp"
#include "grader/build/executable.hpp"

namespace grader {

struct Site {
  Place place;          // the innermost line of the student's, or else of a test
  bool is_own = false;  // the student's
  std::string callee;   // the library function called there
  bool callee_is_atomic = false;
  Place own_place;   // the innermost line of the student's
  Place test_place;  // the innermost line of a test
};

class Sites {
 public:
  // Looks up every address in the trace at once, since starting the symbolizer is what costs.
  Sites(Workshop& workshop, const Executable& executable, const explorer::Trace& trace);

  Site of(const explorer::Stack& stack) const;

 private:
  struct Frame {
    std::string function;
    std::string file;
    int line;
  };

  bool is_own(const std::string& file) const;

  const OwnFiles& own_files_;
  std::map<explorer::CodeAddress, std::vector<Frame>> frames_;  // several where calls are inlined
};

}  // namespace grader
