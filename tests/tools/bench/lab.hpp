// Builds the measured programs, each when it is first needed, and runs them.
#pragma once

#include <sched.h>

#include "grader/build/executable.hpp"
#include "tools/shared/session.hpp"

namespace bench {

enum class Program : std::uint8_t { ours, peers, go, run_pool };

class Lab {
 public:
  explicit Lab(tools::Session& chosen) : session(chosen) {}

  // These return what was printed. A failure is an Error that quotes it.
  std::string run(Program program, const grader::Strings& arguments);
  std::string run(const grader::Strings& command) const;

  // The processor and the compilers.
  std::string describe() const;

  tools::Session& session;

 private:
  std::unique_ptr<grader::Executable> build(Program program) const;

  std::map<Program, std::unique_ptr<grader::Executable>> built_;
};

// Until it ends, programs started by this thread get only `cores` cores, which they share with
// `hogs` threads that never stop computing.
class Crowding {
 public:
  Crowding(std::size_t cores, std::size_t hogs);
  Crowding(const Crowding&) = delete;
  Crowding& operator=(const Crowding&) = delete;
  ~Crowding();

 private:
  cpu_set_t allowed_{};
  std::vector<std::jthread> hogs_;
};

}  // namespace bench
