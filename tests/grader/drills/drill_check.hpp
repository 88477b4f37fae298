// Checks one drill. Its check, which the student does not edit, includes the student's file and
// tests the miniature in it; the file's own main is never run.
#pragma once

#include "grader/checker.hpp"
#include "grader/drills/drill.hpp"
#include "grader/report/stage_text.hpp"

namespace grader {

// The student's copy, read once. It is never borrowed.
struct DrillFile {
  const Drill* drill = nullptr;
  Part::State state = Part::State::missing;
  std::string path;  // as the student knows it
  std::string text;  // or, if missing or unreadable, a sentence that says so

  bool can_be_built() const {
    return state == Part::State::written || state == Part::State::untouched;
  }
};

struct DrillResult {
  DrillFile file;
  std::optional<Failure> failure;
};

// `folder` is laid out like exercises/.
DrillFile read_drill(const Drill& drill, const fs::path& folder);

// Several may run at once.
DrillResult check_drill(Workshop& workshop, const DrillFile& file, const CheckOptions& options);

// A pass and why the fix works, or the failure in full and what to do next.
std::string drill_text(const DrillResult& result, const ReportContext& context);
// "FAIL  name: title", without a line end.
std::string drill_line(const DrillResult& result, const Palette& palette);

// The two halves of check_drill, for replaying.

std::unique_ptr<Executable> build_drill(Workshop& workshop, const DrillFile& file,
                                        DebugInfo debug_info = DebugInfo::lines);

struct DrillRun {
  std::optional<Failure> failure;
  std::optional<Trial> trial;  // that finds it again, if one schedule shows it
  bool repeatable = true;      // false if something was killed from outside
};

DrillRun run_drill(Workshop& workshop, const Executable& executable, const Drill& drill,
                   const CheckOptions& options);

}  // namespace grader
