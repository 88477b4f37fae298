// The reference FastChannel on real threads: a short form of `make stress`.
#include "grader/build/executable.hpp"
#include "tools/selftest/fixture.hpp"

namespace selftest {
namespace {

// Time 0 is one pass through every capacity.
Completed stress(const fs::path& folder, Profile profile) {
  const auto executable = build_program(workshop(), "tests/stress/fast_channel_stress.cpp",
                                        {course(), folder, Borrowing::if_needed}, profile);
  if (executable->failure) return {.status = 1, .output = executable->failure->message};
  return workshop().runner().run({.arguments = {executable->path(), "0"},
                                  .environment = {{"TSAN_OPTIONS", "halt_on_error=1 symbolize=0"}},
                                  .wall_seconds = 120});
}

TEST(FastChannelStress, TheReferenceKeepsTheRulesWhenOptimised) {
  NEEDS_SOLUTIONS();
  const Completed completed = stress("solutions", Profile::plain_program);
  EXPECT_TRUE(completed.ok()) << completed.output;
  EXPECT_CONTAINS(completed.output, "Every rule held");
}

TEST(FastChannelStress, TheReferenceHasNoDataRace) {
  NEEDS_SOLUTIONS();
  const Completed completed = stress("solutions", Profile::sanitized_program);
  EXPECT_TRUE(completed.ok()) << completed.output;
  EXPECT_CONTAINS(completed.output, "Every rule held");
}

TEST(FastChannelStress, FindsAMemoryOrderThatIsTooWeak) {
  NEEDS_SOLUTIONS();
  const Attempt attempt("fast_channel", solution_with("fast_channel", "std::memory_order_acquire",
                                                      "std::memory_order_relaxed"));
  const Completed completed = stress(attempt.folder(), Profile::sanitized_program);
  EXPECT_FALSE(completed.ok());
  EXPECT_CONTAINS(completed.output, "data race");
}

}  // namespace
}  // namespace selftest
