// How the grader treats submissions that misbehave, or are saved in unusual ways.
#include "grader/report/stage_text.hpp"
#include "tools/selftest/fixture.hpp"

namespace selftest {
namespace {

constexpr CheckOptions kQuick{.explain = Explain::no, .remember = false};

class Grader : public testing::Test {
  void SetUp() override { NEEDS_SOLUTIONS(); }
};

// Does `mischief` in the one test that passes zero workers.
Failure failure_from(const std::string& mischief) {
  const Attempt attempt(
      "naive_pool", solution_with("naive_pool", "if (workers == 0) throw",
                                  "if (workers == 0) {" + mischief + "} if (workers == 0) throw"));
  std::vector<TestResult> failed = attempt.check("naive_pool", kQuick);
  std::erase_if(failed, [](const TestResult& result) { return !result.failure; });
  EXPECT_EQ(failed.size(), 1U) << "Every other test must still run, and pass: " << mischief;
  return failed.at(0).failure.value();
}

TEST_F(Grader, MischiefFailsOneTestWithItsCause) {
  struct Case {
    const char* mischief;
    Kind kind;
    const char* cause;
  };
  const std::vector<Case> cases{
      {"*static_cast<volatile int*>(nullptr) = 1;", Kind::crash, "Segmentation fault"},
      {"std::function<void()> f = [&] { f(); }; f();", Kind::crash, "recursion"},
      {"std::exit(0);", Kind::crash, "exit()"},
      {"std::_Exit(0);", Kind::crash, "status 0"},
      {"std::deque<int>().front();", Kind::crash, "check of the library"},
      {"for (;;) {}", Kind::timeout, "never ends"},
      {"for (;;) ++unfinished_;", Kind::timeout, "never ends"},
      {"for (;;) std::puts(\"more\");", Kind::endless_output, "prints without end"},
      {"for (;;) new char[4096];", Kind::out_of_memory, "memory"},
      {"for (;;) std::this_thread::yield();", Kind::busy_wait, "spins"},
      {"mutex_.lock(); mutex_.lock();", Kind::deadlock, "waits"},
      {"std::thread([] {}).detach();", Kind::thread_leak, "detached"},
      {"new std::thread([] {});", Kind::thread_leak, "never joined"}};
  in_parallel(cases.size(), [&](std::size_t i) {
    const Failure failure = failure_from(cases[i].mischief);
    EXPECT_EQ(name_of(failure.kind), name_of(cases[i].kind)) << cases[i].mischief;
    EXPECT_CONTAINS(failure.message, cases[i].cause);
  });
}

TEST_F(Grader, OrdinaryPrintingIsNoFault) {
  const Attempt attempt("naive_pool", solution_with("naive_pool", "++unfinished_;",
                                                    "++unfinished_; std::cout << \"a job\\n\";"));
  EXPECT_EQ(first_failure_in(attempt.check("naive_pool", kQuick)), nullptr);
}

TEST_F(Grader, ACompileErrorShowsTheOwnLineAndCostsOneExercise) {
  Attempt attempt("channel",
                  solution_with("channel", "push_back(std::move(value))", "push_back(value)"));
  attempt.put("run_pool", solution("run_pool"));
  const StageResult result =
      checker().check(course().select(course().stage("2"), ""),
                      {course(), attempt.folder(), Borrowing::if_needed}, kQuick);
  for (const TestResult& test : result.tests) {
    EXPECT_EQ(test.failure.has_value(), test.test->exercise == "channel");
  }
  const Failure& failure = result.first_failure()->failure.value();
  EXPECT_EQ(failure.kind, Kind::compile_error);
  EXPECT_TRUE(failure.message.starts_with(attempt.parts("channel").front().path + ":"))
      << failure.message;
  EXPECT_CONTAINS(failure.excerpt, "values_.push_back(value);");
}

TEST_F(Grader, AnErrorDeepInTheLibraryStillShowsTheOwnLine) {
  const Attempt attempt("naive_pool",
                        solution_with("naive_pool", "[this] { work(); }", "&NaivePool::work"));
  EXPECT_CONTAINS(attempt.check("naive_pool", kQuick).front().failure.value().excerpt,
                  "emplace_back(&NaivePool::work)");
}

TEST_F(Grader, PartialWorkEarnsTheEarlySteps) {
  const Attempt attempt(
      "channel", "#include \"todo.hpp\"\n" +
                     solution_with("channel", "capacity_(capacity) {}",
                                   "capacity_(capacity) { if (capacity == 0) todo(\"0\"); }"));
  for (const TestResult& result : attempt.check("channel", kQuick)) {
    EXPECT_EQ(result.failure && result.failure->kind == Kind::todo, result.test->step == 2)
        << result.test->name;
  }
}

TEST_F(Grader, FilesAsPeopleSaveThemGradeAlike) {
  const Scratch scratch;
  const fs::path folder = scratch / "Zoë's \"work\" $HOME";
  const auto windows = [](const std::string& text) {
    return "\xef\xbb\xbf// caf\xe9\r\n" + replace_all(text, "\n", "\r\n");
  };
  write_file(folder / "Stage2/Channel.HPP", windows(solution("channel")));
  write_file(folder / "Stage 3/Worker.hpp",
             windows(solution_with("worker", "\"channel.hpp\"", "\"Channel.hpp\"")));
  const Completed check = make({"check-stage3", "ONLY=worker", "FROM=" + folder.string()});
  EXPECT_TRUE(check.ok()) << check.output;
  EXPECT_LACKS(check.output, "Borrowed");

  write_file(folder / "Stage 3/WORKER.hpp", "");
  EXPECT_CONTAINS(make({"check-stage3", "FROM=" + folder.string()}).output, "could be meant");
}

TEST_F(Grader, BorrowsOnlyWhatIsMissingOrUntouchedUnlessAsked) {
  Attempt attempt("worker", solution("worker"));
  const auto channel_under = [&](Borrowing borrowing) {
    return Submission(course(), attempt.folder(), borrowing)
        .parts_for(course().exercise("worker"))
        .at(1)
        .state;
  };
  EXPECT_EQ(channel_under(Borrowing::if_needed), Part::State::borrowed);
  attempt.put("channel",
              replace_all(read_text(course().exercise("channel").starter()), "\n", "\r\n"));
  EXPECT_EQ(channel_under(Borrowing::if_needed), Part::State::borrowed);
  attempt.put("channel", "// mine");
  EXPECT_EQ(channel_under(Borrowing::if_needed), Part::State::written);
  EXPECT_EQ(channel_under(Borrowing::earlier_stages), Part::State::borrowed);
  EXPECT_EQ(attempt.parts("supervisor").front().state, Part::State::missing);
}

TEST_F(Grader, AnEarlierCulpritIsNamedFirst) {
  Attempt attempt("worker", solution("worker"));
  attempt.put("channel", solution_with("channel", "has_value_.notify_all();", ""));
  const std::string report = make({"check-stage3", "ONLY=worker", attempt.from()}).output;
  EXPECT_CONTAINS(report, "make check-stage2 ONLY=channel");
  EXPECT_LT(report.find("likely culprit"), report.find("FAIL"));
}

TEST_F(Grader, StudentsOutputCannotSteerTheTerminal) {
  const Attempt attempt("naive_pool", solution_with("naive_pool", "++unfinished_;",
                                                    R"(std::puts("\x1b[2J\xff"); std::abort();)"));
  const std::string report = make({"check-stage1", attempt.from()}).output;
  EXPECT_CONTAINS(report, "?[2J");
  EXPECT_LACKS(report, "\x1b");
}

}  // namespace
}  // namespace selftest
