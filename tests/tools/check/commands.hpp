// The commands behind the Makefile's everyday targets. Each returns its exit status.
#pragma once

#include "grader/checker.hpp"
#include "grader/report/stage_text.hpp"

namespace check_tool {

// The Makefile's variables.
struct Options {
  std::string compiler = "clang++";
  std::string stage;
  std::string from;
  std::string only;
  std::string json;
  std::string file;
  std::string arguments;
  std::uint64_t seed = 0;
  std::uint32_t schedules = 0;
  bool borrow = false;
  bool races = true;
  bool fresh = false;
  bool gdb = false;
  bool raw = false;
};

inline constexpr int kPassed = 0;
inline constexpr int kFailed = 1;
inline constexpr int kNoVerdict = 2;

class Session {
 public:
  explicit Session(Options chosen);

  grader::Submission submission() const;
  grader::CheckOptions check_options() const;
  grader::ReportContext report_context() const;

  const Options options;
  const grader::Course course = grader::Course::load();
  grader::Runner runner;
  grader::Workshop workshop{options.compiler, runner};
  grader::Checker checker{course, workshop};
};

void print(const std::string& text);

int check(Session& session);
int start(Session& session);
int doctor(Session& session);
int demo(Session& session);
int run(Session& session);
int explore(Session& session);
int replay(Options options);

// So that a bare `make replay` knows what failed last.
void remember_failure(const Options& options);

grader::Trial exploration_of(const grader::Executable& executable, const Options& options);

}  // namespace check_tool
