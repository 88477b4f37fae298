#include "support/queue.hpp"

#include <gtest/gtest.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <sstream>

#include "explorer/search/request.hpp"

namespace support {
namespace {

namespace request = explorer::request;

bool passes(const std::string& test, const std::string& seed, const std::string& schedules) {
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setenv(request::kSeed, seed.c_str(), 1);
    setenv(request::kSchedules, schedules.c_str(), 1);
    testing::GTEST_FLAG(filter) = test;
    // A name that matches no test must not count as a pass.
    const bool passed =
        RUN_ALL_TESTS() == 0 && testing::UnitTest::GetInstance()->successful_test_count() == 1;
    _exit(passed ? 0 : 1);
  }
  int status = 0;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace

int run_queue(const char* queue) {
  std::istringstream words(queue);
  request::Tally tally;
  for (std::string test, seed, schedules; words >> test >> seed >> schedules; ++tally.passed) {
    if (!passes(test, seed, schedules)) break;
  }
  request::deliver(tally, request::kTallyFile);
  return 0;
}

}  // namespace support
