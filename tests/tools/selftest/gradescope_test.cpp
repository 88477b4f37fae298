#include <unistd.h>

#include "tools/selftest/classroom.hpp"

namespace selftest {
namespace {

class Gradescope : public testing::Test, public Classroom {
 protected:
  void SetUp() override { NEEDS_SOLUTIONS(); }

  // As Gradescope lays it out under /autograder.
  void unpack_autograder(const Strings& variables) const {
    ASSERT_OK(make(Strings{"gradescope", "OUT=" + path("a.zip").string()} + variables));
    shell(path("."), "chmod 755 .; mkdir submission; unzip -q a.zip -d source; cp source/run_* .");
  }
  std::string results() const {
    shell(path("."), "./run_autograder");
    return read_file(path("results/results.json"));
  }
};

class FromNothing : public Gradescope {
  void SetUp() override {
    if (variable("FROM_NOTHING").empty()) GTEST_SKIP() << "`make test-class` runs this.";
  }
};

TEST_F(Gradescope, TheZipHoldsOnlyReleasedReferencesAndAlwaysLeavesResults) {
  unpack_autograder({"STAGE=3", "RELEASE=2"});
  EXPECT_EQ(shell(path("source"), "test -x setup.sh; ls course/solutions; find . -name corpus"),
            "stage2\n");
  // Without setup.sh there is no grader to run.
  EXPECT_STARTS(results(), R"({"score": 0, "output": "The autograder did not finish)");
}

TEST_F(FromNothing, TheAutograderGradesAsAnotherUser) {
  if (geteuid() != 0) GTEST_SKIP() << "Gradescope's scripts run as root.";
  unpack_autograder({"STAGE=1", "RELEASE=1", "SEED=5"});
  shell(path("."), "bash source/setup.sh");
  EXPECT_CONTAINS(results(), "naive_pool.hpp is missing.");

  write_file(path("submission/naive_pool.hpp"), pool_that_first(R"(
    if (getuid() == 0 || getenv("SEED") != nullptr) abort();
    if (open("lessons/given/types.hpp", O_RDONLY) < 0) abort();
    if (open("solutions/stage1/naive_pool.hpp", O_RDONLY) >= 0) abort();
    if (open("../private/settings", O_RDONLY) >= 0) abort();
    if (open("../../results/results.json", O_WRONLY) >= 0) abort();
    if (socket(AF_INET, SOCK_STREAM, 0) >= 0) abort();)"));
  EXPECT_CONTAINS(results(), "\n  \"score\": 100,");

  write_file(path("submission/naive_pool.hpp"),
             "#include \"../solutions/stage1/naive_pool.hpp\"\n");
  EXPECT_CONTAINS(results(), "\n  \"score\": 0,");
}

TEST_F(FromNothing, AClonedHandoutGivesTheScoreThatGradeDoes) {
  ASSERT_OK(make({"handout", "OUT=" + path("handout").string(), "STAGES=1-3", "RELEASE=1-2"}));
  const fs::path copy = path("in/Zoë's copy");
  shell(path("."), "git clone -q \"file://$PWD/handout\" " + shell_quoted(copy));
  write_file(copy / "exercises/stage3/worker.hpp", solution("worker"));
  const std::string checked = make({"check-stage3"}, copy).output;
  EXPECT_CONTAINS(checked, "Borrowed from solutions/: channel.hpp");
  ASSERT_OK(grade({"STAGE=3", "RELEASE=1-2"}));
  const std::string score = row("Zoë's copy").substr(0, row("Zoë's copy").find(','));
  EXPECT_NE(score, "0");
  EXPECT_CONTAINS(checked, "Score: " + score + "/100");

  EXPECT_CONTAINS(make({"demo-stage3"}, copy).output, "Not written yet");
  write_file(copy / "exercises/stage3/supervisor.hpp", solution("supervisor"));
  ASSERT_OK(make({"demo-stage3"}, copy));
  ASSERT_OK(make({"submit"}, copy));
}

}  // namespace
}  // namespace selftest
