// `make drills-stageN` and `make replay`, as a student meets them.
#include "grader/drills/drill_check.hpp"
#include "tools/selftest/fixture.hpp"

namespace selftest {
namespace {

class DrillsCommand : public testing::Test {
 protected:
  Completed run(const Strings& arguments) const {
    return make(arguments + Strings{"FROM=" + folder_.string()});
  }

  const Scratch scratch_;
  const fs::path folder_ = scratch_ / "José's drills";
  const std::string starter_ = read_text("tests/starters/stage1/drills/shared_till.cpp");
  const std::string mended_ = replace_all(starter_, "int coins_", "std::atomic<int> coins_");
};

TEST_F(DrillsCommand, TellsAFailureAndReplaysIt) {
  write_file(folder_ / "stage1/drills/shared_till.cpp", starter_);
  const fs::path json = scratch_ / "results.json";
  const Completed check = run({"drills-stage1", "ONLY=shared_till", "JSON=" + json.string()});
  EXPECT_FALSE(check.ok());
  EXPECT_CONTAINS(check.output, "Data race.");
  EXPECT_CONTAINS(check.output, "José's drills/stage1/drills/shared_till.cpp:");
  EXPECT_CONTAINS(read_file(json), R"("kind": "data-race")");
  EXPECT_CONTAINS(make({"replay"}).output, "Replayed on real threads");

  write_file(folder_ / "stage1/drills/shared_till.cpp", mended_);
  EXPECT_CONTAINS(run({"replay", "ONLY=shared_till"}).output, "nothing to replay");
}

TEST_F(DrillsCommand, APassSaysWhyHoweverTheFileWasSaved) {
  write_file(folder_ / "Stage1/Drills/Shared-Till.cpp",
             "\xef\xbb\xbf" + replace_all(mended_, "\n", "\r\n"));
  const Completed check = run({"drills-stage1", "ONLY=shared_till.cpp"});
  EXPECT_TRUE(check.ok()) << check.output;
  EXPECT_CONTAINS(check.output, wrap(Drills::load().find("shared_till")->why, 6));
}

TEST_F(DrillsCommand, BadInputGetsItsCause) {
  EXPECT_CONTAINS(run({"drills-stage1"}).output, "is not a folder");
  write_file(folder_ / "stage1/drills/letterbox.cpp", std::string("/\0/\0", 4));
  EXPECT_CONTAINS(run({"drills-stage1"}).output, "two_chores.cpp is missing");
  EXPECT_CONTAINS(run({"drills-stage1", "ONLY=letterbox"}).output, "not UTF-8");
  EXPECT_CONTAINS(run({"drills-stage9"}).output, "The stages are: 1, 2");
  EXPECT_CONTAINS(run({"drills-stage2", "ONLY=letterbox"}).output, "It belongs to stage 1");
}

// Counts the processes that a check starts.
struct CountingRunner : Runner {
  Completed run(const Command& command) override {
    ++commands;
    return Runner::run(command);
  }
  std::atomic<int> commands = 0;
};

TEST_F(DrillsCommand, RemembersOnlyUnchangedCode) {
  CountingRunner runner;
  Workshop counted(variable("CXX", "clang++"), runner);
  const Drills drills = Drills::load();
  const Drill& drill = *drills.find("shared_till");
  const auto check = [&](const std::string& text) {
    write_file(drill.in(folder_), text);
    runner.commands = 0;
    return drill_text(check_drill(counted, read_drill(drill, folder_), {}),
                      {course(), Palette::plain()});
  };
  const std::string first = check(starter_);
  EXPECT_EQ(check(starter_), first);
  EXPECT_EQ(runner.commands, 0);
  EXPECT_CONTAINS(check(mended_), "PASS");
}

}  // namespace
}  // namespace selftest
