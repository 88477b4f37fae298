// The exercises, their solutions and their manifests fit together.
#include "tools/selftest/fixture.hpp"

namespace selftest {
namespace {

TEST(Solutions, PassEveryTest) {
  NEEDS_SOLUTIONS();
  const Submission solutions(course(), "solutions", Borrowing::if_needed);
  for (const Stage& stage : course().stages) {
    const StageResult result =
        checker().check(course().select(stage, ""), solutions, {.remember = false});
    const TestResult* failed = result.first_failure();
    EXPECT_EQ(failed ? describe(*failed) : "", "");
    EXPECT_EQ(result.score(), 100) << "stage " << stage.number;
  }
}

TEST(Solutions, SurviveStressOnFreeThreads) {
  NEEDS_SOLUTIONS();
  const Submission solutions(course(), "solutions", Borrowing::if_needed);
  const auto executable = build_program(workshop(), "tests/stress/solutions_stress.cpp", solutions,
                                        Profile::sanitized_program);
  ASSERT_FALSE(executable->failure) << executable->failure->message;
  const Completed run =
      workshop().runner().run({.arguments = {executable->path()}, .wall_seconds = 600});
  EXPECT_TRUE(run.ok()) << run.output;
}

// A comment is added, so that the starter is really built and run.
TEST(Starters, CompileAndEarnNothing) {
  const std::vector<const Exercise*> exercises = course().exercises();
  in_parallel(exercises.size(), [&](std::size_t index) {
    const Exercise& exercise = *exercises[index];
    Attempt attempt;
    for (const Exercise* other : exercises) attempt.put(other->name, read_text(other->starter()));
    attempt.put(exercise.name, read_text(exercise.starter()) + "// touched\n");
    for (const TestResult& result : attempt.check(exercise.name, {.remember = false})) {
      EXPECT_TRUE(result.failure && result.failure->kind == Kind::todo)
          << (result.failure ? describe(result) : result.test->name + " passes");
    }
  });
}

TEST(Starters, MirrorTheExercisesAndSolutions) {
  const auto names_under = [](const fs::path& folder) {
    std::vector<fs::path> names;
    for (const fs::path& file : files_under(folder, "pp"))
      names.push_back(file.lexically_relative(folder));
    return names;
  };
  const std::vector<fs::path> starters = names_under("tests/starters");
  for (const fs::path& name : starters) EXPECT_TRUE(fs::exists("exercises" / name)) << name;
  NEEDS_SOLUTIONS();
  EXPECT_EQ(names_under("solutions"), starters);
}

TEST(Manifests, ListExactlyTheTestsThatExist) {
  for (const Exercise* exercise : course().exercises()) {
    std::set<std::string> listed;
    for (const grader::Test* test : course().stage_of(*exercise).tests_of(*exercise)) {
      EXPECT_TRUE(listed.insert(test->name).second) << test->name << " is listed twice";
    }
    std::set<std::string> written;
    for (const std::string& file : exercise->tests) {
      const std::string source = read_text("tests/" + file);
      for (const std::string_view line : lines_of(source)) {
        const std::size_t open = line.find("TEST(");
        if (open == std::string_view::npos || line.starts_with(' ')) continue;
        const std::string_view names = line.substr(open + 5, line.find(')') - open - 5);
        written.insert(replace_all(std::string(names), ", ", "."));
      }
    }
    EXPECT_EQ(listed, written) << exercise->name;
  }
}

TEST(Manifests, NameRulesAndSectionsThatExist) {
  for (const Stage& stage : course().stages) {
    const std::string lesson = read_text(stage.lesson());
    const auto expect_heading = [&](const std::string& section) {
      EXPECT_TRUE(contains(lesson, "## " + section + "\n")) << stage.lesson() << ": " << section;
    };
    for (const Step& step : stage.steps) expect_heading(step.section);
    for (const auto& [rule, section] : stage.sections) expect_heading(section);
    for (const grader::Test& test : stage.tests)
      EXPECT_NE(rule_text(course(), test.rule), "") << test.name;
  }
}

TEST(Manifests, TestEveryRuleOfTheStarters) {
  for (const Exercise* exercise : course().exercises()) {
    const std::string starter = read_text(exercise->starter());
    const auto tests = course().stage_of(*exercise).tests_of(*exercise);
    for (const std::string_view line : lines_of(starter)) {
      const bool states_rule = line.size() > 7 && line.starts_with("// ") &&
                               std::isupper(line[3]) != 0 && std::isdigit(line[4]) != 0 &&
                               line.substr(5, 2) == "  ";
      if (!states_rule) continue;
      const auto tests_it = [&](const grader::Test* test) {
        return test->rule == line.substr(3, 2);
      };
      EXPECT_TRUE(std::any_of(tests.begin(), tests.end(), tests_it)) << line;
    }
  }
}

}  // namespace
}  // namespace selftest
