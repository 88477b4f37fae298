// `make hint`, `progress`, `reset` and `compare`, as a student meets them.
#include "tools/selftest/student_fixture.hpp"

namespace selftest {
namespace {

using Student = StudentFixture;

TEST_F(Student, HintsComeOneAtATimeAndEndAtThree) {
  const std::string first = run({"hint"}).output;
  EXPECT_CONTAINS(first, "drill two_chores");
  EXPECT_CONTAINS(first, "Hint 1 of 3");
  EXPECT_LACKS(first, "Hint 2");
  EXPECT_LACKS(run({"hint"}).output, "Hint 3");
  EXPECT_CONTAINS(run({"hint"}).output, "Hint 3 of 3");
  EXPECT_CONTAINS(run({"hint"}).output, "That was the last.");
  EXPECT_LACKS(run({"hint", "ONLY=channel"}).output, "Hint 2");
  EXPECT_EQ(read_file(state_),
            "student-state 1\nhints stage1/drills/two_chores 3\nhints stage2/step1 1\n");
}

TEST_F(Student, AHintIsAboutTheLastCheck) {
  run({"check-stage3", "ONLY=supervisor"});
  EXPECT_CONTAINS(run({"hint"}).output, "stage3/supervisor.hpp");
}

TEST_F(Student, ACompileErrorUsesUpNoHint) {
  write_file(first_drill_, "not C++\n");
  EXPECT_CONTAINS(run({"hint"}).output, "Hints begin once the file compiles.");
  EXPECT_FALSE(fs::exists(state_));
}

TEST_F(Student, StartAndProgressPassOverWhatIsSkipped) {
  write_file(state_, "\xef\xbb\xbfstudent-state 1\r\nskip stage1/drills/two_chores\r\n");
  EXPECT_CONTAINS(run({"start"}).output, "Next: stage 1, drill shared_till");
  const std::string progress = run({"progress"}).output;
  EXPECT_CONTAINS(progress, "Next: stage 1, drill shared_till");
  EXPECT_CONTAINS(progress, "skipped");
  EXPECT_CONTAINS(progress, course().stages.back().steps.back().title);
}

TEST_F(Student, AStateThatCannotBeReadIsLeftAlone) {
  const std::map<std::string, std::string> messages{
      {"", "damaged at line 1"},
      {"student-state 1\nhints stage1/N1 -1\n", "damaged at line 2"},
      {"student-state 1\nskip a\nskip\n", "damaged at line 3"},
      {"student-state 2\nnovelty\n", "newer release"}};
  for (const auto& [content, message] : messages) {
    write_file(state_, content);
    const Completed hint = run({"hint"});
    EXPECT_FALSE(hint.ok());
    EXPECT_CONTAINS(hint.output, message);
    EXPECT_EQ(read_file(state_), content);
  }
}

TEST_F(Student, EntriesOfOtherReleasesAreKept) {
  write_file(state_, "student-state 1\nskip stage9/step1\n");
  EXPECT_TRUE(run({"hint"}).ok());
  EXPECT_CONTAINS(read_file(state_), "skip stage9/step1\n");
}

TEST_F(Student, ResetKeepsEveryVersionByteForByte) {
  const fs::path saved = work_ / "stage2/Channel.HPP";
  fs::remove(work_ / "stage2/channel.hpp");
  const Strings versions{"\xef\xbb\xbf// one\r\n", std::string("t\0w\0o\0", 6)};
  for (const std::string& version : versions) {
    write_file(saved, version);
    EXPECT_CONTAINS(run({"reset", "ONLY=channel"}).output, (stored_ / "copies/channel-").string());
    EXPECT_EQ(read_file(saved), read_file("tests/starters/stage2/channel.hpp"));
  }
  EXPECT_CONTAINS(run({"reset", "ONLY=channel"}).output, "is the starter already");
  EXPECT_EQ(read_file(stored_ / "copies/channel-1/Channel.HPP"), versions[0]);
  EXPECT_EQ(read_file(stored_ / "copies/channel-2/Channel.HPP"), versions[1]);
}

TEST_F(Student, ResetChangesNothingIfItCannotKeepACopy) {
  write_file(first_drill_, "mine");
  write_file(stored_ / "copies", "a file in the way");
  EXPECT_FALSE(run({"reset", "ONLY=two_chores"}).ok());
  EXPECT_EQ(read_file(first_drill_), "mine");
}

TEST_F(Student, ResetRestoresAMissingFileAndListsEveryStarter) {
  fs::remove_all(first_drill_.parent_path());
  EXPECT_CONTAINS(run({"hint"}).output, "make reset ONLY=two_chores");
  EXPECT_TRUE(run({"reset", "ONLY=exercises/stage1/drills/two_chores.cpp"}).ok());
  EXPECT_EQ(read_file(first_drill_), read_file("tests/starters/stage1/drills/two_chores.cpp"));

  const Completed unnamed = run({"reset"});
  EXPECT_FALSE(unnamed.ok());
  std::set<std::string> names;
  for (const fs::path& starter : files_under("tests/starters", "")) {
    EXPECT_CONTAINS(unnamed.output, starter.stem().string());
    EXPECT_TRUE(names.insert(canonical_name(starter.stem())).second) << "Two are named " << starter;
  }
  EXPECT_CONTAINS(make({"reset", "ONLY=channel", "FROM=tests/starters/"}).output,
                  "a part of the course");
}

TEST_F(Student, CompareShowsTheReferenceOnlyAfterAPass) {
  NEEDS_SOLUTIONS();
  for (const char* only : {"ONLY=two_chores", "ONLY=naive_pool"}) {
    const Completed early = run({"compare", only});
    EXPECT_FALSE(early.ok());
    EXPECT_CONTAINS(early.output, "does not pass yet");
    EXPECT_LACKS(early.output, "#include");
  }
  mend_first_drill();
  write_file(first_drill_,
             read_text(first_drill_) + "// " + std::string(150, 'x') + " \x1b[2Jend\n");
  const Completed late = run({"compare", "ONLY=two_chores"});
  EXPECT_TRUE(late.ok()) << late.output;
  EXPECT_CONTAINS(late.output, "The reference: solutions/stage1/drills/two_chores.cpp");
  EXPECT_CONTAINS(late.output, " ?[2Jend");
}

}  // namespace
}  // namespace selftest
