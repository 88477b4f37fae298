// A stage's result as a student reads it: one failure in full, the rest a line each.
#pragma once

#include "grader/report/failure_text.hpp"

namespace grader {

struct ReportContext {
  const Course& course;
  Palette palette;
  std::string variables = {};  // such as " FROM=mine", for the commands that the report suggests
};

std::string stage_text(const StageResult& result, const ReportContext& context);

// A failed test's story, its rule and where to read more.
std::string advice_text(const Stage& stage, const TestResult& failed, const ReportContext& context,
                        Length length);

std::string title_of(const TestResult& result);

}  // namespace grader
