#include "grader/report/json.hpp"
#include "tools/check/commands.hpp"

namespace tools {

using namespace grader;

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

}  // namespace tools
