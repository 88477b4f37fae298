#include "grader/progress.hpp"
#include "grader/text.hpp"
#include "tools/check/commands.hpp"

namespace check_tool {

using namespace grader;

namespace {

// Not every shell expands the tilde in FROM=~/mine.
Options with_home_expanded(Options options) {
  const char* home = std::getenv("HOME");
  for (std::string* path : {&options.from, &options.json, &options.file}) {
    if (home != nullptr && path->starts_with("~/")) path->replace(0, 1, home);
  }
  return options;
}

}  // namespace

Session::Session(Options chosen) : options(with_home_expanded(std::move(chosen))) {}

Submission Session::submission() const {
  if (!options.from.empty()) require_submission_folder(course, options.from);
  if (options.borrow && !fs::is_directory("solutions")) {
    throw Error("BORROW=1 needs solutions/, and this copy of the course has none.");
  }
  return {course, options.from.empty() ? "exercises" : options.from,
          options.borrow ? Borrowing::earlier_stages : Borrowing::if_needed};
}

CheckOptions Session::check_options() const {
  return {.seed = options.seed, .remember = !options.fresh};
}

ReportContext Session::report_context() const {
  std::string variables;
  if (!options.from.empty()) variables += " FROM=" + shell_quoted(options.from);
  if (options.borrow) variables += " BORROW=1";
  if (options.seed != 0) variables += fmt::format(" SEED={}", options.seed);
  if (options.compiler != Options().compiler) variables += " CXX=" + shell_quoted(options.compiler);
  return {course, Palette::for_standard_output(), printable(variables)};
}

void print(const std::string& text) {
  clear_progress();
  fmt::print("{}", text);
  std::fflush(stdout);
}

}  // namespace check_tool
