// Every compile and every test starts here, so a sandbox can take this class's place.
#pragma once

#include "grader/common.hpp"

namespace grader {

// A command that prints more is killed.
inline constexpr std::size_t kMostOutput = std::size_t{16} << 20;

struct Command {
  Strings arguments;
  std::map<std::string, std::string> environment = {};  // added to ours
  bool shares_terminal = false;                         // otherwise its output is captured
  unsigned cpu_seconds = 0;                             // 0 is no limit
  unsigned wall_seconds = 0;
  std::size_t address_space = 0;
  // Set if it compiles or runs a student's code: the only folder that it needs to write to.
  fs::path workspace = {};
};

struct Completed {
  int status = 0;  // 128 and the signal's number if one ended it
  std::string output;

  bool ok() const { return status == 0; }
};

class Runner {
 public:
  virtual ~Runner() = default;

  // Waits for a free core first. The process does not outlive this one.
  virtual Completed run(const Command& command);
};

// The first of the names that is a program on PATH.
std::optional<fs::path> find_program(const Strings& names);

}  // namespace grader
