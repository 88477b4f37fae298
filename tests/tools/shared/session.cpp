#include "tools/shared/session.hpp"

#include <csignal>
#include <cstring>
#include <iomanip>

#include "grader/progress.hpp"
#include "grader/text.hpp"

namespace tools {

using namespace grader;

constexpr const char* kLastFailure = "build/last-failure";

fs::path work_folder(const Options& options) {
  return options.from.empty() ? "exercises" : options.from;
}

fs::path Session::folder() const {
  if (!options.from.empty()) require_submission_folder(course, options.from);
  return work_folder(options);
}

Submission Session::submission() const {
  if (options.borrow && !fs::is_directory("solutions")) {
    throw Error("BORROW=1 needs solutions/, and this copy of the course has none.");
  }
  return {course, folder(), options.borrow ? Borrowing::earlier_stages : Borrowing::if_needed};
}

Submission Session::showcase() const {
  if (!options.from.empty()) return submission();
  return {course, "exercises", Borrowing::everything};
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

void name_parts(const Parts& parts) {
  Strings paths;
  for (const Part& part : parts) {
    if (part.state == Part::State::unreadable) throw Error("{}", part.text);
    paths.push_back(part.path);
  }
  fmt::print(stderr, "{}", wrap(printable("Built on " + join(paths, ", ")), 0));
}

Strings arguments_of(const Options& options) {
  Strings arguments;
  std::istringstream text(options.arguments);
  for (std::string argument; text >> std::quoted(argument);) arguments.push_back(argument);
  return arguments;
}

int run_on_terminal(Session& session, const Executable& executable, unsigned wall_seconds) {
  if (executable.failure) {
    print(failure_text(*executable.failure, Palette::for_standard_output(), Length::brief));
    return kFailed;
  }
  clear_progress();
  const std::string sanitizer = "atexit_sleep_ms=0 external_symbolizer_path='" +
                                session.workshop.toolchain().symbolizer() + "'";
  const Completed completed =
      session.runner.run({.arguments = Strings{executable.path()} + arguments_of(session.options),
                          .environment = {{"TSAN_OPTIONS", sanitizer}},
                          .shares_terminal = true,
                          .wall_seconds = wall_seconds});
  if (completed.status == 128 + SIGALRM) {
    print(fmt::format("\nStopped after {} seconds: something hangs.\n", wall_seconds));
  }
  return completed.status;
}

void clear_earlier_json(const fs::path& path) {
  if (fs::is_directory(path)) throw Error("JSON={} is a folder. Name a file.", path.string());
  if (!fs::is_regular_file(fs::symlink_status(path)) || fs::file_size(path) == 0) return;
  if (path.extension() != ".json" && std::ifstream(path).get() != '{') {
    throw Error("JSON={} would overwrite a file that is not JSON.", path.string());
  }
  fs::remove(path);
}

// Written in place, so that it may be a pipe or /dev/stdout.
void write_json(const fs::path& path, const std::string& json) {
  if (path.has_parent_path()) fs::create_directories(path.parent_path());
  if (!(std::ofstream(path) << json << std::flush)) {
    throw Error("Cannot write JSON={}: {}.", path.string(), std::strerror(errno));
  }
}

void remember_failure(const Options& options) {
  std::ostringstream text;
  text << std::quoted(options.only) << std::quoted(options.from) << std::quoted(options.file)
       << std::quoted(options.arguments) << ' ' << options.seed << ' ' << options.schedules << ' '
       << options.borrow << ' ' << options.races << '\n';
  write_file(kLastFailure, text.str());
}

Options recall_failure(Options options) {
  std::ifstream file(kLastFailure);
  file >> std::quoted(options.only) >> std::quoted(options.from) >> std::quoted(options.file) >>
      std::quoted(options.arguments) >> options.seed >> options.schedules >> options.borrow >>
      options.races;
  if (!file) {
    throw Error(
        "Nothing has failed yet. Run a check first, or name what to replay:\n"
        "  make replay ONLY=channel\n  make replay FILE=prog.cpp");
  }
  return options;
}

}  // namespace tools
