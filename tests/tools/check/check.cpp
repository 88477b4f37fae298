#include <cstring>

#include "grader/report/json.hpp"
#include "tools/check/commands.hpp"

namespace check_tool {

using namespace grader;

namespace {

// An earlier result must not outlive a check that ends without one. Any other file must survive.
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

}  // namespace

int check(Session& session) {
  const Options& options = session.options;
  if (!options.json.empty()) clear_earlier_json(options.json);
  const auto exercises = session.course.select(session.course.stage(options.stage), options.only);
  const StageResult result =
      session.checker.check(exercises, session.submission(), session.check_options());
  print(stage_text(result, session.report_context()));
  if (!options.json.empty()) write_json(options.json, gradescope_json(result, session.course));

  const TestResult* failed = result.first_failure();
  if (failed == nullptr) return kPassed;
  Options failing = options;
  failing.only = failed->test->exercise;
  failing.file.clear();
  remember_failure(failing);
  return kFailed;
}

}  // namespace check_tool
