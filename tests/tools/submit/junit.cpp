// `make junit`: results for a CI service, as JUnit XML and as a GitHub job summary.
#include "grader/files.hpp"
#include "grader/text.hpp"
#include "tools/shared/markup.hpp"
#include "tools/submit/commands.hpp"

namespace tools {

using namespace grader;

namespace {

constexpr const char* kXmlFile = "build/junit.xml";

std::string suite_xml(const StageResult& result, const ReportContext& context) {
  std::string cases;
  int failures = 0;
  for (const TestResult& tested : result.tests) {
    const Test& test = *tested.test;
    cases += fmt::format(R"(    <testcase classname="stage{}.{}" name="{}">)", result.stage->number,
                         test.exercise, markup_escaped(test.title + " (" + test.rule + ")"));
    if (tested.failure) {
      ++failures;
      cases +=
          fmt::format(R"(<failure type="{}" message="{}">{}</failure>)",
                      name_of(tested.failure->kind), markup_escaped(headline_of(*tested.failure)),
                      markup_escaped(advice_text(*result.stage, tested, context, Length::brief)));
    }
    cases += "</testcase>\n";
  }
  return fmt::format(
      "  <testsuite name=\"stage{}\" tests=\"{}\" failures=\"{}\" errors=\"0\">\n{}  "
      "</testsuite>\n",
      result.stage->number, result.tests.size(), failures, cases);
}

// Indented, a report is a code block that nothing inside it can end.
std::string as_code_block(const std::string& text) {
  return "\n    " + replace_all(well_formed(text), "\n", "\n    ") + '\n';
}

}  // namespace

int junit(Session& session) {
  fs::remove(kXmlFile);
  const Submission submission = session.submission();
  const ReportContext context{session.course, Palette::plain()};
  const auto is_begun = [&](const Exercise& exercise) {
    const Part::State state = submission.own(exercise).state;
    return state == Part::State::written || state == Part::State::unreadable;
  };
  std::string suites;
  std::string table = "| Stage | Score |\n|---|---|\n";
  std::string reports;
  for (const Stage& stage : session.course.stages) {
    table += fmt::format("| {}. {} | ", stage.number, stage.title);
    if (std::none_of(stage.exercises.begin(), stage.exercises.end(), is_begun)) {
      table += "not begun |\n";
      continue;
    }
    const StageResult result = session.checker.check(session.course.select(stage, ""), submission,
                                                     session.check_options());
    const std::string report = stage_text(result, context);
    print(report + '\n');
    suites += suite_xml(result, context);
    table += fmt::format("{}/{} |\n", result.score(), result.max_score());
    if (result.first_failure() != nullptr) reports += as_code_block(report);
  }
  write_file(kXmlFile, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n" + suites +
                           "</testsuites>\n");
  if (const char* summary = std::getenv("GITHUB_STEP_SUMMARY"); summary && *summary != '\0') {
    if (!(std::ofstream(summary, std::ios::app) << table << reports << std::flush)) {
      throw Error("Cannot write the job summary to {}.", summary);
    }
  }
  print(fmt::format("{}\nWrote {}\n", table, kXmlFile));
  return reports.empty() ? kPassed : kFailed;
}

}  // namespace tools
