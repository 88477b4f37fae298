// `make watch` on a terminal of its own. Each action waits for the text that it answers.
#include <fcntl.h>
#include <pty.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#include <csignal>

#include "tools/selftest/student_fixture.hpp"

namespace selftest {
namespace {

class Watch : public StudentFixture {
 protected:
  void TearDown() override {
    if (make_ <= 0) return;
    killpg(make_, SIGKILL);
    waitpid(make_, nullptr, 0);
    close(terminal_);
  }

  void start(const Strings& more = {}) {
    constexpr unsigned kGiveUpSeconds = 600;
    const Strings arguments =
        Strings{"env", "MAKEFLAGS=", "ONLY=", "SEED=", "NO_COLOR=1", "make", "-s", "watch"} +
        variables() + more;
    std::vector<char*> pointers;
    for (const std::string& word : arguments) pointers.push_back(const_cast<char*>(word.c_str()));
    pointers.push_back(nullptr);
    make_ = forkpty(&terminal_, nullptr, nullptr, nullptr);
    ASSERT_GE(make_, 0);
    if (make_ > 0) return;
    std::signal(SIGINT, SIG_DFL);
    alarm(kGiveUpSeconds);
    execvp(pointers[0], pointers.data());
    _exit(1);
  }

  // Up to `end`, or until no process has the terminal open.
  std::string read_until(std::string_view end) const {
    std::string text;
    for (char byte = 0; !text.ends_with(end) && read(terminal_, &byte, 1) == 1;) text += byte;
    return text;
  }
  std::string screen() const { return read_until("q quit"); }
  void press(char key) const { ASSERT_EQ(write(terminal_, &key, 1), 1); }

  bool echoes_lines() const {
    termios modes{};
    tcgetattr(terminal_, &modes);
    return (modes.c_lflag & ECHO) != 0 && (modes.c_lflag & ICANON) != 0;
  }

  // In the terminal's session, and alive.
  int processes() const {
    int count = 0;
    for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
      const pid_t process = std::atoi(entry.path().filename().c_str());
      std::error_code ended;
      if (process <= 0 || process == make_ || getsid(process) != make_) continue;
      count += fs::exists(entry.path() / "exe", ended) ? 1 : 0;
    }
    return count;
  }

  void expect_clean_end() const {
    siginfo_t ended{};
    read_until("the terminal closes first");
    waitid(P_PID, static_cast<id_t>(make_), &ended, WEXITED | WNOWAIT);
    EXPECT_TRUE(echoes_lines());
    EXPECT_EQ(processes(), 0);
  }

  pid_t make_ = 0;
  int terminal_ = -1;
};

TEST_F(Watch, RegradesOnSaveMovesOnAndObeysItsKeys) {
  start();
  EXPECT_CONTAINS(screen(), "TODO  two_chores");
  EXPECT_FALSE(echoes_lines());
  press('h');
  EXPECT_CONTAINS(screen(), "Hint 1 of 3");

  mend_first_drill();
  const std::string passed = screen();
  EXPECT_CONTAINS(passed, "PASS  two_chores");
  EXPECT_CONTAINS(passed, "Next: stage 1, drill shared_till");
  EXPECT_CONTAINS(passed, "] 1/");

  press('s');
  EXPECT_CONTAINS(screen(), "TODO  letterbox");
  EXPECT_CONTAINS(read_file(state_), "skip stage1/drills/shared_till\n");
  press('l');
  EXPECT_CONTAINS(screen(), "skipped");
  press('q');
  expect_clean_end();
}

TEST_F(Watch, SkipsAStepAndFollowsTheStudentToAnotherFile) {
  start({"ONLY=naive_pool"});
  EXPECT_CONTAINS(screen(), "Step 1 of");
  press('s');
  EXPECT_CONTAINS(screen(), "Step 2 of");
  fs::remove(work_ / "stage2/channel.hpp");
  EXPECT_CONTAINS(screen(), "channel.hpp is missing");
  press('q');
  expect_clean_end();
}

TEST_F(Watch, ALongReportKeepsItsHeadlineOnASmallScreen) {
  NEEDS_SOLUTIONS();
  start({"ONLY=naive_pool"});
  screen();
  const winsize small{.ws_row = 24, .ws_col = 80};
  ASSERT_EQ(ioctl(terminal_, TIOCSWINSZ, &small), 0);
  write_file(work_ / "stage1/naive_pool.hpp",
             solution_with("naive_pool", "has_work_.notify_all();", ""));
  const std::string shown = screen();
  const std::string_view since_clearing = std::string_view(shown).substr(shown.rfind("\x1b[2J"));
  EXPECT_CONTAINS(since_clearing, "Deadlock.");
  EXPECT_CONTAINS(since_clearing, "The rest:  make check-stage1 ONLY=naive_pool");
  EXPECT_LT(lines_of(since_clearing).size(), small.ws_row) << shown;
}

TEST_F(Watch, AnInterruptDuringACheckLeavesNothingBehind) {
  start({"FRESH=1"});
  EXPECT_CONTAINS(read_until("Compiling two_chores"), "Compiling");
  EXPECT_GT(processes(), 0);
  press('\x03');
  expect_clean_end();
}

}  // namespace
}  // namespace selftest
