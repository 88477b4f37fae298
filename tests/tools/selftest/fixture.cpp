#include "tools/selftest/fixture.hpp"

#include <csignal>

#include "grader/progress.hpp"
#include "grader/report/stage_text.hpp"

namespace selftest {

const Course& course() {
  static const Course loaded = Course::load();
  return loaded;
}

Workshop& workshop() {
  static Runner runner;
  static Workshop shared(variable("CXX", "clang++"), runner);
  return shared;
}

Checker& checker() {
  static Checker shared(course(), workshop());
  return shared;
}

std::string variable(const char* name, const std::string& otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

Completed make(const Strings& arguments, const fs::path& folder) {
  Command command{Strings{"make", "-s", "-C", folder} + arguments};
  for (const char* inherited : {"MAKEFLAGS", "MAKELEVEL", "ONLY", "FROM", "SEED", "JSON"}) {
    command.environment[inherited] = "";
  }
  return workshop().runner().run(command);
}

void Attempt::put(const std::string& exercise, const std::string& text) {
  write_file(course().exercise(exercise).in(folder()), text);
}

Parts Attempt::parts(const std::string& exercise) const {
  return Submission(course(), folder(), Borrowing::if_needed)
      .parts_for(course().exercise(exercise));
}

std::vector<TestResult> Attempt::check(const std::string& exercise,
                                       const CheckOptions& options) const {
  return checker().check_exercise(parts(exercise), options);
}

std::string solution(const std::string& exercise) {
  return read_text(course().exercise(exercise).in("solutions"));
}

std::string solution_with(const std::string& exercise, std::string_view from, std::string_view to) {
  std::string text = solution(exercise);
  const std::size_t at = text.find(from);
  if (at == std::string::npos) throw Error("The solution of {} lacks: {}", exercise, from);
  return text.replace(at, from.size(), to);
}

std::string describe(const TestResult& failed) {
  return fmt::format("{} [{}] {}", failed.test->name, failed.failure->rule,
                     headline_of(*failed.failure));
}

}  // namespace selftest

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  // A shell ignores it for `make test &`, and the commands under test would inherit that.
  std::signal(SIGINT, SIG_DFL);
  grader::show_only_overall_progress();
  const int status = RUN_ALL_TESTS();
  const testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  fmt::print("{} passed, {} failed, {} skipped\n", tests.successful_test_count(),
             tests.failed_test_count(), tests.skipped_test_count());
  return status;
}
