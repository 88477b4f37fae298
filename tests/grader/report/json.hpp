// Everything that is written as JSON.
#pragma once

#include "grader/report/stage_text.hpp"

namespace grader {

// Gradescope's results.json.
std::string gradescope_json(const StageResult& result, const Course& course);

// For the build cache only. Nothing if the text does not fit these tests.
std::string results_to_json(const std::vector<TestResult>& results);
std::optional<std::vector<TestResult>> results_from_json(const std::string& text,
                                                         const std::vector<const Test*>& tests);

// A page that steps through a failure, with nothing outside it.
std::string timeline_html(const std::string& title, const Failure& failure);

// compile_commands.json, for editors.
std::string compilation_database(const std::map<fs::path, Strings>& commands);

}  // namespace grader
