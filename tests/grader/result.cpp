#include "grader/result.hpp"

namespace grader {

std::string_view name_of(Kind kind) {
  switch (kind) {
    case Kind::todo: return "todo";
    case Kind::compile_error: return "compile-error";
    case Kind::assertion: return "assertion";
    case Kind::data_race: return "data-race";
    case Kind::use_after_destroy: return "use-after-destroy";
    case Kind::deadlock: return "deadlock";
    case Kind::thread_leak: return "thread-leak";
    case Kind::busy_wait: return "busy-wait";
    case Kind::crash: return "crash";
    case Kind::timeout: return "timeout";
    case Kind::endless_output: return "endless-output";
    case Kind::out_of_memory: return "out-of-memory";
    case Kind::unsupported: return "unsupported";
  }
  return "crash";
}

int StageResult::score() const {
  int sum = 0;
  for (const TestResult& result : tests) sum += result.score();
  return sum;
}

int StageResult::max_score() const {
  int sum = 0;
  for (const TestResult& result : tests) sum += result.test->points;
  return sum;
}

const TestResult* StageResult::first_failure() const { return first_failure_in(tests); }

const TestResult* first_failure_in(const std::vector<TestResult>& results) {
  for (const TestResult& result : results) {
    if (result.failure) return &result;
  }
  return nullptr;
}

}  // namespace grader
