// The Makefile's everyday targets, used as a student uses them.
#include <sys/stat.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "grader/doctor.hpp"
#include "tools/selftest/fixture.hpp"

namespace selftest {
namespace {

class Commands : public testing::Test {
 protected:
  void SetUp() override { NEEDS_SOLUTIONS(); }

  // The stop flag is set without the mutex.
  static std::string lost_wakeup() {
    return replace_all(
        solution_with("naive_pool", "const std::lock_guard lock(mutex_);\n      stopping_",
                      "/* </script> */ stopping_"),
        "bool stopping_", "std::atomic<bool> stopping_");
  }
};

TEST(Mistypes, GetAListOfWhatExists) {
  const auto expect_refusal = [](const Strings& arguments, const char* listed) {
    const Completed refused = make(arguments);
    EXPECT_FALSE(refused.ok());
    EXPECT_CONTAINS(refused.output, listed);
  };
  expect_refusal({"check-stage99"}, "stage1  The naive pool");
  expect_refusal({"check-stag1"}, "make check-stageN");
  expect_refusal({"demo-stageN"}, "stage1  The naive pool");
  expect_refusal({"check-stage1", "ONLY=naive"}, "ONLY can be: naive_pool");
  expect_refusal({"check-stage1", "FROM=exercise"}, "Such folders here: exercises");
  expect_refusal({"check-stage1", "SEED=many"}, "SEED");
  expect_refusal({"explore"}, "FILE=prog.cpp");
}

TEST(Start, ShowsTheMapAndTheNextStep) {
  const Completed start = make({"start", "FROM=tests/starters"});
  EXPECT_TRUE(start.ok()) << start.output;
  EXPECT_CONTAINS(start.output, course().stages.back().title);
  EXPECT_CONTAINS(start.output, "make check-stage1");
  EXPECT_FALSE(nlohmann::json::parse(read_file("build/compile_commands.json")).empty());
}

TEST(Doctor, NamesTheRemedy) {
  EXPECT_CONTAINS(make({"doctor"}).output, "This machine is ready.");
  EXPECT_CONTAINS(start_up_remedy({66, "FATAL: ThreadSanitizer: unexpected memory mapping"}),
                  "vm.mmap_rnd_bits=28");
  const Completed limited =
      workshop().runner().run({{"sh", "-c", "ulimit -v 8000000; MAKEFLAGS= make doctor"}});
  EXPECT_FALSE(limited.ok());
  EXPECT_CONTAINS(limited.output, "ulimit -v unlimited");
}

TEST_F(Commands, JsonHasGradescopesShape) {
  const Attempt attempt("worker",
                        solution_with("worker", "std::move(result), stop", "std::move(result)"));
  const fs::path file = attempt.folder() / "out/results.json";
  EXPECT_FALSE(make({"check-stage3", attempt.from(), "JSON=" + file.string()}).ok());
  const auto json = nlohmann::json::parse(read_file(file));
  EXPECT_EQ(json["extra_data"]["borrowed"], nlohmann::json({"channel.hpp"}));
  int score = 0;
  std::set<std::string> kinds;
  for (const auto& test : json["tests"]) {
    score += test["score"].get<int>();
    EXPECT_EQ(test["status"] == "passed", test["score"] == test["max_score"]);
    if (test["status"] == "failed") kinds.insert(test["extra_data"]["kind"].get<std::string>());
  }
  EXPECT_GT(score, 0);
  EXPECT_EQ(json["score"], score);
  EXPECT_TRUE(kinds.contains("deadlock") && kinds.contains("todo"));

  EXPECT_FALSE(make({"check-stage3", "ONLY=nothing", "JSON=" + file.string()}).ok());
  EXPECT_FALSE(fs::exists(file)) << "A stale result stayed behind.";
  const std::string work = attempt.parts("worker").front().path;
  EXPECT_CONTAINS(make({"check-stage3", attempt.from(), "JSON=" + work}).output, "not JSON");
  EXPECT_EQ(attempt.parts("worker").front().state, Part::State::written);
}

TEST_F(Commands, AResultIsNeverStale) {
  Attempt attempt("naive_pool", solution("naive_pool"));
  const fs::path file = attempt.parts("naive_pool").front().path;
  const auto saved = fs::last_write_time(file);
  EXPECT_TRUE(make({"check-stage1", attempt.from()}).ok());
  attempt.put("naive_pool", solution_with("naive_pool", "idle_.notify_all", "idle_.notify_one"));
  fs::last_write_time(file, saved);
  EXPECT_FALSE(make({"check-stage1", attempt.from()}).ok());
}

TEST_F(Commands, RunsAtOnceGiveOneReport) {
  const Attempt attempt("naive_pool", lost_wakeup());
  Strings reports(3);
  const Strings variants{"FRESH=1", "JOBS=1", "FRESH=0"};
  in_parallel(reports.size(), [&](std::size_t i) {
    const std::string output = make({"-j2", "check-stage1", attempt.from(), variants[i]}).output;
    const std::size_t start = output.find("Stage 1");  // after any lines of progress
    reports[i] = output.substr(start, output.find("Score") - start);
  });
  EXPECT_CONTAINS(reports[0], "A notify came just before the wait that needed it.");
  EXPECT_EQ(reports[0], reports[1]);
  EXPECT_EQ(reports[0], reports[2]);
}

TEST_F(Commands, ReplayWritesATimelineAndStopsInGdb) {
  const Attempt attempt("naive_pool", lost_wakeup());
  make({"check-stage1", attempt.from()});
  EXPECT_CONTAINS(make({"replay"}).output, "Replayed on real threads");
  const std::string page = read_file("build/timeline.html");
  EXPECT_CONTAINS(page, "starts to wait");
  EXPECT_LACKS(page, "/* </script> */");

  const Completed debugged = workshop().runner().run(
      {{"sh", "-c", "echo 'thread apply all bt' | MAKEFLAGS= make replay GDB=1"}});
  EXPECT_CONTAINS(debugged.output, "explorer_failure");
  EXPECT_CONTAINS(debugged.output, "NaivePool::run_next_job");
}

TEST_F(Commands, TheRawRaceReportIsOneCommandAway) {
  const Attempt attempt("naive_pool", replace_all(lost_wakeup(), "std::atomic<bool>", "bool"));
  const std::string report = make({"check-stage1", attempt.from()}).output;
  EXPECT_CONTAINS(report, "Data race.");
  EXPECT_CONTAINS(report, "in stop_and_join");
  EXPECT_CONTAINS(report, "RAW=1");
  const std::string raw = make({"replay", "RAW=1"}).output;
  EXPECT_CONTAINS(raw, "WARNING: ThreadSanitizer: data race");
  EXPECT_CONTAINS(raw, "naive_pool.hpp:");
}

// The submission ignores the interrupt, announces its process group through a pipe, and hangs.
TEST_F(Commands, AnInterruptLeavesNoProcess) {
  const Scratch scratch;
  const std::string pipe = fs::absolute(scratch / "running");
  const Attempt attempt(
      "naive_pool",
      "#include <csignal>\n#include <unistd.h>\n" +
          solution_with(
              "naive_pool", "if (workers == 0)",
              "std::signal(SIGINT, SIG_IGN); std::FILE* out = std::fopen(std::getenv(\"PIPE\"), "
              "\"w\"); std::fprintf(out, \"%d\\n\", getpgrp()); std::fflush(out); "
              "for (;;) pause(); if (workers == 0)"));
  ASSERT_EQ(mkfifo(pipe.c_str(), S_IRUSR | S_IWUSR), 0);
  auto check = std::async(std::launch::async, [&] {
    // In a process group of its own, as a terminal would start it.
    return workshop().runner().run({{"setsid", "make", "check-stage1", "JOBS=1", attempt.from()},
                                    {{"PIPE", pipe}, {"MAKEFLAGS", ""}}});
  });
  std::ifstream announcement(pipe);
  pid_t group = 0;
  ASSERT_TRUE(announcement >> group);
  ASSERT_EQ(killpg(group, SIGINT), 0);
  EXPECT_FALSE(announcement >> group) << "The pipe must end, with the process that holds it.";
  EXPECT_LACKS(check.get().output, "Score");
}

}  // namespace
}  // namespace selftest
