#include "tools/selftest/corpus.hpp"

#include "grader/progress.hpp"
#include "grader/test_run.hpp"

namespace selftest {
namespace {

constexpr std::uint64_t kSeeds = 10;

void judge(const Specimen& specimen, Expected expected, std::uint64_t seeds) {
  const std::string& name = specimen.exercise->name;
  const Attempt attempt(name, specimen.source());
  const auto executable = build_tests(workshop(), attempt.parts(name));
  if (executable->failure) {
    // Only a breach of G4 may be caught by the compiler; otherwise the specimen is broken.
    EXPECT_TRUE(expected == Expected::wrong && executable->failure->rule == "G4" &&
                (specimen.field("Rule") == "G4" || specimen.path.extension() == ".hpp"))
        << specimen.path << " does not compile: " << executable->failure->message;
    return;
  }
  // Any failing test will do, so the likeliest go first: the rule's, and then the last to fail.
  auto tests = course().stage_of(*specimen.exercise).tests_of(*specimen.exercise);
  const std::string rule = specimen.field("Rule");
  std::sort(tests.begin(), tests.end(), [&](const grader::Test* a, const grader::Test* b) {
    return std::pair(a->rule != rule, a) < std::pair(b->rule != rule, b);
  });
  Strings misjudged;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const TestRun run =
        run_tests(workshop(), *executable, tests,
                  {.seed = seed, .explain = Explain::no, .stop_at_first_failure = true});
    const TestResult* failed = first_failure_in(run.results);
    if (failed != nullptr) std::swap(tests.front(), tests[failed - run.results.data()]);
    if ((failed != nullptr) == (expected == Expected::wrong)) continue;
    misjudged.push_back(fmt::format("SEED={} {}", seed, failed ? describe(*failed) : "passes"));
  }
  EXPECT_TRUE(misjudged.empty()) << specimen.path.string() << ": " << join(misjudged, "; ");
}

void judge_all(Expected expected, std::uint64_t seeds) {
  const std::vector<Specimen> specimens = corpus(expected);
  in_parallel(specimens.size(), [&](std::size_t index) {
    show_overall_progress(fmt::format("submission {} of {}", index + 1, specimens.size()));
    judge(specimens[index], expected, seeds);
  });
  clear_progress();
  fmt::print("Graded {} under {}.\n", count_of(specimens.size(), "submission"),
             count_of(seeds, "seed"));
}

class Corpus : public testing::Test {
  void SetUp() override { NEEDS_SOLUTIONS(); }
};
using Seeds = Corpus;

TEST_F(Corpus, EveryWrongSubmissionFails) { judge_all(Expected::wrong, 1); }
TEST_F(Corpus, EveryRightSubmissionPasses) { judge_all(Expected::right, 1); }
TEST_F(Seeds, EveryWrongSubmissionFails) { judge_all(Expected::wrong, kSeeds); }
TEST_F(Seeds, EveryRightSubmissionPasses) { judge_all(Expected::right, kSeeds); }

TEST_F(Corpus, BreaksEveryRule) {
  std::set<std::string> broken;
  for (const Specimen& specimen : corpus(Expected::wrong)) {
    const std::string rule = specimen.field("Rule");
    EXPECT_NE(rule_text(course(), rule), "") << specimen.path << " names no rule";
    broken.insert(rule);
  }
  for (const Stage& stage : course().stages) {
    for (const grader::Test& test : stage.tests)
      EXPECT_TRUE(broken.contains(test.rule)) << test.rule;
  }
}

TEST_F(Corpus, HasThreeRightStylesAnExercise) {
  std::map<const Exercise*, int> styles;
  for (const Specimen& specimen : corpus(Expected::right)) ++styles[specimen.exercise];
  for (const Exercise* exercise : course().exercises()) {
    EXPECT_GE(styles[exercise], 3) << exercise->name;
  }
}

}  // namespace
}  // namespace selftest
