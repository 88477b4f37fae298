// `make quiz-stageN`, with its answers piped in.
#include "tools/quiz/questions.hpp"
#include "tools/selftest/fixture.hpp"

namespace selftest {
namespace {

constexpr std::string_view kQuestion = R"(
[[question]]
text = "What is printed?"
snippet = "code.cpp#part"
answers = [
  { text = "One", why = "Why not one." },
  { text = "Two", why = "Why two.", correct = true },
  { text = "Three", why = "Why not three." },
]
)";

Completed take(const std::string& quiz, const std::string& typed) {
  const Scratch folder;
  write_file(folder / "quiz.toml", quiz);
  write_file(folder / "code.cpp", "hidden();\n  // [part]\n  shown();\n  // [/part]\n");
  write_file(folder / "typed", typed);
  return workshop().runner().run(
      {.arguments = {"sh", "-c", R"(make -s quiz-stage1 FILE="$0/quiz.toml" <"$0/typed")",
                     folder.path()},
       .environment = {{"MAKEFLAGS", ""}}});
}

TEST(Quiz, EveryStageHasFourQuestionsOrMore) {
  for (const Stage& stage : course().stages) {
    EXPECT_GE(tools::read_quiz(tools::quiz_file(stage)).size(), 4U) << stage.number;
  }
}

TEST(Quiz, ExplainsTheChosenAndTheRightAnswer) {
  const Completed run = take(std::string(kQuestion), "a\n");
  EXPECT_TRUE(run.ok());
  EXPECT_CONTAINS(run.output, "\n    shown();\n");
  EXPECT_LACKS(run.output, "hidden");
  EXPECT_CONTAINS(run.output, "Not quite.\n  Why not one.\n\nThe answer is b.\n  Why two.\n");
  EXPECT_LACKS(run.output, "Why not three.");
  EXPECT_CONTAINS(run.output, "0 of 1 right.");
}

TEST(Quiz, AsksAgainAfterWhatIsNoAnswer) {
  const Completed run = take("\xef\xbb\xbf" + replace_all(std::string(kQuestion), "\n", "\r\n"),
                             "\nd\nab\n\x1b[2J\n B \r\n");
  EXPECT_CONTAINS(run.output, "Type the letter");
  EXPECT_CONTAINS(run.output, "1 of 1 right.");
  EXPECT_LACKS(run.output, "\x1b");
}

TEST(Quiz, EndsWithoutGivingAwayTheRest) {
  for (const char* typed : {"", "q\nb\n"}) {
    const Completed run = take(std::string(kQuestion) + std::string(kQuestion), typed);
    EXPECT_TRUE(run.ok());
    EXPECT_LACKS(run.output, "Why");
    EXPECT_CONTAINS(run.output, "2 not answered");
  }
}

TEST(Quiz, NamesTheFaultInAQuizFile) {
  const auto with = [](std::string_view from, std::string_view to) {
    const Completed run = take(replace_all(std::string(kQuestion), from, to), "");
    EXPECT_FALSE(run.ok());
    return run.output;
  };
  EXPECT_CONTAINS(with(", correct = true", ""), "quiz.toml:2: exactly one answer");
  EXPECT_CONTAINS(with(", why = \"Why two.\"", ""), "quiz.toml:7: `why` is missing");
  EXPECT_CONTAINS(with("#part", "#gone"), "has no region \"gone\"");
  EXPECT_CONTAINS(with("printed?\"", "printed?"), "quiz.toml:3: ");
}

}  // namespace
}  // namespace selftest
