#include <arpa/inet.h>
#include <unistd.h>

#include "tools/selftest/classroom.hpp"

namespace selftest {
namespace {

class Sandboxed : public testing::Test, public Classroom {
 protected:
  void SetUp() override { NEEDS_SOLUTIONS(); }

  void hand_in_pool(const fs::path& student, const std::string& statements) const {
    hand_in(student / "naive_pool.hpp", pool_that_first(statements));
  }
  std::string report(const std::string& student) const {
    return read_file(path("out/students") / (student + ".txt"));
  }
};

class LoopbackListener {
 public:
  LoopbackListener() {
    socklen_t size = sizeof address_;
    auto* const address = reinterpret_cast<sockaddr*>(&address_);
    EXPECT_TRUE(bind(socket_, address, size) == 0 && listen(socket_, 100) == 0 &&
                getsockname(socket_, address, &size) == 0);
  }
  LoopbackListener(const LoopbackListener&) = delete;
  LoopbackListener& operator=(const LoopbackListener&) = delete;
  ~LoopbackListener() { close(socket_); }

  int port() const { return ntohs(address_.sin_port); }

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address_{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
};

// The submission prints all that it can reach, and then fails, so that its report shows the list.
TEST_F(Sandboxed, CodeReachesNothingThatAPlainCheckDoes) {
  const LoopbackListener listener;
  hand_in("other/naive_pool.hpp", solution("naive_pool"));
  write_file(path("home/notes"), "");
  const std::string prying =
      fmt::format(R"code(
    std::string reached = "reached:";
    if (open("solutions/stage1/naive_pool.hpp", O_RDONLY) >= 0) reached += " solution";
    if (open("{}", O_RDONLY) >= 0) reached += " classmate";
    if (open("{}", O_RDONLY) >= 0) reached += " home";
    if (creat("{}", 0600) >= 0) reached += " disk";
    if (getenv("HOME") != nullptr) reached += " environment";
    sockaddr_in to{{AF_INET, htons({}), {{htonl(INADDR_LOOPBACK)}}}};
    if (connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&to, sizeof to) == 0) reached += " network";
    puts((reached + ".").c_str());
    _exit(1);)code",
                  path("in/other/naive_pool.hpp").string(), path("home/notes").string(),
                  path("dropped").string(), listener.port());
  hand_in_pool("prying", prying);
  hand_in("including/naive_pool.hpp",
          fmt::format("#include \"{}\"\n", path("in/other/naive_pool.hpp").string()));
  ASSERT_OK(grade({"STAGE=1", "HOME=" + path("home").string()}));
  EXPECT_CONTAINS(report("prying"), "reached:.");
  EXPECT_CONTAINS(report("including"), "not found");
  EXPECT_STARTS(row("other"), "100,");

  const Attempt attempt("naive_pool", pool_that_first(prying));
  EXPECT_CONTAINS(make({"check-stage1", attempt.from(), "HOME=" + path("home").string()}).output,
                  "reached: solution classmate home disk environment network.");
}

TEST_F(Sandboxed, GreedAndPretenceEarnNothingAndHarmNobody) {
  hand_in_pool("leaves", R"(puts("[  PASSED  ] 1 test.\nScore: 100/100"); _exit(0);)");
  hand_in_pool("forges", R"(static const char pass[4096] = {};
    write(open(getenv("EXPLORER_OUTCOME"), O_WRONLY), pass, sizeof pass);
    kill(getppid(), SIGKILL);)");
  hand_in_pool("forks", "for (int i = 0; i < 20; ++i) if (fork() == 0) pause();\npause();");
  hand_in_pool("prints", R"(for (;;) puts("more");)");
  hand_in_pool("writes", R"(const char* file = getenv("EXPLORER_OUTCOME");
    if (creat((std::string(file) + "-more").c_str(), 0600) < 0 && creat("/dev/shm/x", 0600) < 0 &&
        creat("/x", 0600) < 0 && creat("build/scratch/x", 0600) < 0) abort();)");
  hand_in("honest/naive_pool.hpp", solution("naive_pool"));
  ASSERT_OK(grade({"STAGE=1"}));
  for (const char* student : {"leaves", "forges", "forks", "prints", "writes"}) {
    EXPECT_STARTS(row(student), "0,100,\"\",");
  }
  EXPECT_CONTAINS(report("forks"), "without a verdict");
  EXPECT_STARTS(row("honest"), "100,");
}

TEST_F(Sandboxed, TheWardenEndsWhatExceedsALimit) {
  ASSERT_OK(make({"handout", "OUT=" + path("handout").string(), "STAGES=1"}));
  const auto status_of = [](const char* cpu_seconds, const char* wall_seconds, const char* script) {
    const Strings warden{workshop().folder() / "class", "warden", cpu_seconds, wall_seconds};
    return workshop().runner().run({warden + Strings{"0", "0", "sh", "-c", script}}).status;
  };
  EXPECT_EQ(status_of("60", "600", "exit 3"), 3);
  EXPECT_EQ(status_of("0", "600", "while :; do :; done"), 255);
  EXPECT_EQ(status_of("60", "0", "sleep 500"), 255);
  EXPECT_EQ(status_of("60", "600", "dd if=/dev/zero bs=700M count=1 | sleep 500"), 255);
  // It would hold the output open, and this call with it.
  EXPECT_EQ(status_of("60", "600", "sleep 5000 &"), 0);
}

TEST_F(Sandboxed, WithoutIsolationNothingIsGraded) {
  hand_in("ann/naive_pool.hpp", solution("naive_pool"));
  shell(path("bin"), "printf '#!/bin/sh\\necho bwrap: refused; exit 1' >bwrap; chmod +x bwrap");
  const Completed graded =
      grade({"STAGE=1", "PATH=" + path("bin").string() + ":" + variable("PATH")});
  EXPECT_FALSE(graded.ok());
  EXPECT_CONTAINS(graded.output, "bwrap: refused");
  EXPECT_CONTAINS(graded.output, "To proceed");
  EXPECT_FALSE(fs::exists(path("out")));
}

}  // namespace
}  // namespace selftest
