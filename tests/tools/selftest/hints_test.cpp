// tests/stageN/hints.toml, and which of its keys a failure gets.
#include "tools/selftest/fixture.hpp"
#include "tools/student/hint_book.hpp"

namespace selftest {
namespace {

using tools::HintBook;

TEST(Hints, EveryFailureOfEveryTestHasThree) {
  for (const Stage& stage : course().stages) {
    const HintBook book(stage);
    for (const grader::Test& test : stage.tests) {
      for (const Kind kind : {Kind::todo, Kind::assertion}) {
        const auto& hints = book.all().at(book.key_for(test, {.kind = kind, .rule = test.rule}));
        EXPECT_EQ(std::set(hints.begin(), hints.end()).size(), 3U) << test.name;
      }
    }
  }
}

TEST(Hints, NoKeyIsUnknown) {
  for (const Stage& stage : course().stages) {
    std::set<std::string> known;
    for (const grader::Test& test : stage.tests) {
      known.insert({test.name, test.rule, fmt::format("step{}", test.step + 1)});
    }
    // A model may name a rule of the stage's that no test has as its own.
    std::string rules = replace_all(read_text("lessons/rules.md"), "** ", "  ");
    rules = replace_all(rules, "- **", "// ");
    for (const Exercise& exercise : stage.exercises) rules += read_text(exercise.starter());
    const HintBook book(stage);
    for (const auto& [key, hints] : book.all()) {
      EXPECT_TRUE(known.contains(key) || contains(rules, "\n// " + key + "  "))
          << "stage " << stage.number << ": " << key;
    }
  }
}

TEST(Hints, TheMostSpecificKeyWins) {
  const HintBook book(course().stage("1"));
  const grader::Test own{.name = "NaivePool.AnyMixOfCalls", .rule = "G1", .step = 2};
  EXPECT_EQ(book.key_for(own, {.kind = Kind::todo, .rule = "G1"}), "step3");
  EXPECT_EQ(book.key_for(own, {.kind = Kind::thread_leak, .rule = "G2"}), "G2");
  EXPECT_EQ(book.key_for(own, {.kind = Kind::data_race, .rule = "G1"}), "G1");
  EXPECT_EQ(book.key_for(own, {.kind = Kind::deadlock, .rule = "G1"}), own.name);
  EXPECT_EQ(book.key_for({.name = "Other", .rule = "N3"}, {.kind = Kind::deadlock}), "N3");
  EXPECT_EQ(book.key_for({.name = "Other", .rule = "Z9"}, {.kind = Kind::deadlock}), "step1");
}

}  // namespace
}  // namespace selftest
