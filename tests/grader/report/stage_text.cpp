#include "grader/report/stage_text.hpp"

#include "grader/text.hpp"

namespace grader {
namespace {

constexpr std::size_t kTitleWidth = 68;

struct StepScore {
  int score = 0;
  int most = 0;
  int tests = 0;
  int failures = 0;
  int unwritten = 0;
};

std::map<std::size_t, StepScore> step_scores(const StageResult& result) {
  std::map<std::size_t, StepScore> steps;
  for (const TestResult& test : result.tests) {
    StepScore& step = steps[test.test->step];
    step.score += test.score();
    step.most += test.test->points;
    ++step.tests;
    step.failures += test.failure ? 1 : 0;
    step.unwritten += test.failure && test.failure->kind == Kind::todo ? 1 : 0;
  }
  return steps;
}

std::string failure_line(const TestResult& failed, const Palette& palette) {
  const Kind kind = failed.failure->kind;
  const std::string title =
      kind == Kind::compile_error ? failed.test->exercise + ": does not compile" : title_of(failed);
  return fmt::format("{}  {:{}} 0/{}",
                     kind == Kind::todo ? palette.yellow("TODO") : palette.red("FAIL"), title,
                     kTitleWidth, failed.test->points);
}

std::string culprit_text(const Culprit& culprit, const ReportContext& context) {
  const Failure& failure = *culprit.result.failure;
  const std::string finding =
      failure.kind == Kind::todo ? "is not finished"
      : failure.kind == Kind::compile_error
          ? "does not compile"
          : fmt::format("fails its own test \"{}\" ({})", culprit.result.test->title, failure.rule);
  return '\n' + context.palette.yellow("An earlier part is the likely culprit.") + '\n' +
         wrap(printable(fmt::format(
                  "This exercise builds on {}, which {}. Mend that first:", culprit.path, finding)),
              2) +
         fmt::format("    make check-stage{} ONLY={}{}\n", culprit.exercise->stage,
                     culprit.exercise->name, context.variables);
}

// Tests that are not written yet, or that share a compile error, show in the table of steps.
std::string other_failures_text(const StageResult& result, const TestResult& first,
                                const Palette& palette) {
  std::string text;
  std::set<std::string> not_compiling;
  for (const TestResult& test : result.tests) {
    if (!test.failure || test.failure->kind == Kind::todo) continue;
    const bool compiles = test.failure->kind != Kind::compile_error;
    if (!compiles && !not_compiling.insert(test.test->exercise).second) continue;
    if (&test == &first) continue;
    text += compiles ? fmt::format("{}  {}\n", failure_line(test, palette),
                                   palette.faint(std::string(name_of(test.failure->kind))))
                     : fmt::format("{}  {}: {}\n", palette.red("FAIL"), test.test->exercise,
                                   headline_of(*test.failure));
  }
  return text.empty() ? "" : '\n' + text;
}

std::string steps_text(const StageResult& result, const Palette& palette) {
  std::string text = "\n";
  for (const auto& [index, step] : step_scores(result)) {
    const std::string state = step.failures == 0 ? palette.green("done")
                              : step.unwritten == step.failures
                                  ? palette.yellow("to do")
                                  : palette.red(fmt::format("{} of {} failing", step.failures,
                                                            count_of(step.tests, "test")));
    text += fmt::format("  Step {}  {:32} {:>3}/{:<3} {}\n", index + 1,
                        result.stage->steps[index].title, step.score, step.most, state);
  }
  return text;
}

std::string next_stage_text(const StageResult& result, const Course& course) {
  if (result.tests.size() < result.stage->tests.size()) return "";
  if (result.stage == &course.stages.back()) return " That was the last stage.";
  return " Next: " + (result.stage + 1)->lesson().string();
}

}  // namespace

std::string title_of(const TestResult& result) {
  return printable(fmt::format("{}: {} ({})", result.test->exercise, result.test->title,
                               result.failure ? result.failure->rule : result.test->rule));
}

std::string advice_text(const Stage& stage, const TestResult& failed, const ReportContext& context,
                        Length length) {
  const Failure& failure = *failed.failure;
  std::string text = failure_text(failure, context.palette, length) + '\n';
  const bool breaks_rule = failure.kind != Kind::todo && failure.kind != Kind::unsupported &&
                           (failure.kind != Kind::compile_error || failure.rule == "G4");
  if (const std::string rule = rule_text(context.course, failure.rule);
      breaks_rule && !rule.empty()) {
    text += wrap(fmt::format("Rule {}: {}", failure.rule, rule), 2) + '\n';
  }
  if (failure.kind == Kind::todo) return text + fmt::format("  Read {}\n", stage.lesson().string());
  if (failure.kind == Kind::compile_error) return text;
  return text + fmt::format("  Reread \"{}\" in {}\n",
                            stage.section_for(*failed.test, failure.rule), stage.lesson().string());
}

std::string stage_text(const StageResult& result, const ReportContext& context) {
  const Stage& stage = *result.stage;
  const Palette& palette = context.palette;
  std::string text = palette.bold(fmt::format("Stage {}: {}", stage.number, stage.title)) + '\n';
  if (!result.borrowed.empty()) {
    text += "Borrowed from solutions/: " + join(result.borrowed, ", ") + '\n';
  }
  if (result.culprit) text += culprit_text(*result.culprit, context);

  const TestResult* first = result.first_failure();
  if (first != nullptr) {
    const std::size_t step = first->test->step;
    text += '\n' + palette.bold(fmt::format("Step {} of {}: {}", step + 1, stage.steps.size(),
                                            stage.steps[step].title));
    text += "\n\n" + failure_line(*first, palette) + "\n\n";
    text += advice_text(stage, *first, context, Length::brief);
    if (!first->failure->narrative.threads.empty()) {
      const std::string replay = "make replay ONLY=" + first->test->exercise + context.variables;
      text += fmt::format("  Every step, and a timeline:  {}\n", replay);
      if (first->failure->kind == Kind::data_race) {
        text += fmt::format("  ThreadSanitizer's own report:  {} RAW=1\n", replay);
      }
    }
    text += fmt::format("  A nudge:  make hint{}\n", context.variables);
    text += other_failures_text(result, *first, palette);
  }
  text += steps_text(result, palette);
  const std::string score = fmt::format("Score: {}/{}", result.score(), result.max_score());
  if (first != nullptr) return text + '\n' + palette.bold(score) + '\n';
  return text + fmt::format("\n{}. All {} pass.{}\n", palette.green(score),
                            count_of(result.tests.size(), "test"),
                            next_stage_text(result, context.course));
}

}  // namespace grader
