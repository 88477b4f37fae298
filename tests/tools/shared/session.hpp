// What every tool starts from: the Makefile's variables, the course, and the means to grade.
#pragma once

#include "grader/checker.hpp"
#include "grader/report/stage_text.hpp"

namespace tools {

struct Options {
  std::string compiler = "clang++";
  std::string stage;  // the N of check-stageN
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

// FROM, or else exercises/.
grader::fs::path work_folder(const Options& options);

// Exit statuses.
inline constexpr int kPassed = 0;
inline constexpr int kFailed = 1;
inline constexpr int kNoVerdict = 2;

class Session {
 public:
  explicit Session(Options chosen) : options(std::move(chosen)) {}

  grader::fs::path folder() const;  // work_folder, once it is seen to hold exercises
  grader::Submission submission() const;
  // For demos: FROM if it is given; else the solutions where present, else the student's work.
  grader::Submission showcase() const;
  grader::CheckOptions check_options() const;
  grader::ReportContext report_context() const;

  const Options options;
  const grader::Course course = grader::Course::load();
  grader::Runner runner;
  grader::Workshop workshop{options.compiler, runner};
  grader::Checker checker{course, workshop};
};

void print(const std::string& text);

// Says whose code a program runs on. It uses standard error: standard output is the program's.
void name_parts(const grader::Parts& parts);

// ARGS, split at spaces; double quotes keep one together.
grader::Strings arguments_of(const Options& options);

// Runs a built program with ARGS on the user's terminal, or says why it did not build.
int run_on_terminal(Session& session, const grader::Executable& executable, unsigned wall_seconds);

// For JSON=file. An earlier result must not outlive a check that ends without one, so a check
// clears it first.
void clear_earlier_json(const grader::fs::path& path);
void write_json(const grader::fs::path& path, const std::string& json);

// So that a bare `make replay` knows what failed last: `only` or `file`, and how it was run.
void remember_failure(const Options& options);
Options recall_failure(Options options);

}  // namespace tools
