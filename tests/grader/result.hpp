// What a check finds.
#pragma once

#include "grader/course.hpp"
#include "grader/story/narrative.hpp"

namespace grader {

enum class Kind : std::uint8_t {
  todo,
  compile_error,
  assertion,
  data_race,
  use_after_destroy,
  deadlock,
  thread_leak,
  busy_wait,
  crash,
  timeout,
  endless_output,
  out_of_memory,
  unsupported,
};

// As in the JSON: "data-race".
std::string_view name_of(Kind kind);

struct Failure {
  Kind kind = Kind::todo;
  std::string rule;
  std::string message;
  std::string excerpt;     // of the compiler's or the program's output, laid out already
  std::uint64_t seed = 0;  // of the search that found it
  Narrative narrative;     // only an exercise's first failure has one
};

struct TestResult {
  const Test* test = nullptr;
  std::optional<Failure> failure;

  int score() const { return failure ? 0 : test->points; }
};

// An earlier part of the student's that fails its own tests.
struct Culprit {
  const Exercise* exercise;
  std::string path;
  TestResult result;
};

struct StageResult {
  const Stage* stage = nullptr;
  std::vector<TestResult> tests;  // in the manifest's order
  Strings borrowed;
  std::optional<Culprit> culprit;

  int score() const;
  int max_score() const;
  const TestResult* first_failure() const;
};

const TestResult* first_failure_in(const std::vector<TestResult>& results);

}  // namespace grader
