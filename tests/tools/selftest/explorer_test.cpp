// The explorer, on small programs whose verdict is known.
#include "grader/report/failure_text.hpp"
#include "tools/selftest/fixture.hpp"

namespace selftest {
namespace {

constexpr std::uint32_t kSchedulesToPass = 60;

std::string header_field(const fs::path& sample, const std::string& name) {
  const std::string text = read_text(sample);
  for (const std::string_view line : lines_of(text)) {
    if (line.starts_with("// " + name + ": ")) return std::string(line.substr(name.size() + 5));
  }
  return "";
}

std::unique_ptr<Executable> build(const fs::path& sample) {
  return build_program(workshop(), sample, Submission(course(), "exercises", Borrowing::everything),
                       Profile::explored_program);
}

std::string told(const Failure& failure) {
  return failure_text(failure, Palette::plain(), Length::whole);
}

void expect_known_verdict(const fs::path& sample) {
  SCOPED_TRACE(sample.string());
  const std::string expected = header_field(sample, "Expect");
  const auto executable = build(sample);
  const Trial trial{.executable = *executable,
                    .schedules = expected == "pass" ? kSchedulesToPass : 0,
                    .allow_races = header_field(sample, "Races") == "allowed"};
  const Verdict verdict = executable->failure ? Verdict{executable->failure, {}, {}}
                                              : run_trial(workshop(), trial, Explain::yes);
  if (!verdict.failure) {
    EXPECT_EQ(expected, "pass");
    EXPECT_EQ(verdict.outcome.exit_status, 0);
    return;
  }
  const std::string story = told(*verdict.failure);
  EXPECT_EQ(name_of(verdict.failure->kind), expected) << story;
  const auto on_one_line = [](const std::string& text) {
    return std::string(trim(wrap(text, 0, SIZE_MAX)));
  };
  EXPECT_CONTAINS(on_one_line(story), on_one_line(header_field(sample, "Says")));
  if (executable->failure) return;
  EXPECT_FALSE(verdict.story_file.empty()) << "It did not replay on real threads.";
}

TEST(Explorer, GivesEachSampleItsVerdict) {
  const std::vector<fs::path> samples = files_in("tests/explorer/samples", "");
  ASSERT_FALSE(samples.empty());
  in_parallel(samples.size(), [&](std::size_t i) { expect_known_verdict(samples[i]); });
}

TEST(Explorer, TellsTheSameShortStoryEachTime) {
  const auto executable = build("tests/explorer/samples/lost_wakeup.cpp");
  std::set<std::uint32_t> failing_schedules;
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    const Verdict first = run_trial(workshop(), {*executable, {}, seed}, Explain::yes);
    const Verdict again = run_trial(workshop(), {*executable, {}, seed}, Explain::yes);
    ASSERT_TRUE(first.failure && again.failure);
    EXPECT_EQ(told(*first.failure), told(*again.failure));
    EXPECT_EQ(first.outcome.schedules, again.outcome.schedules);
    EXPECT_LE(first.failure->narrative.steps.size(), 8U) << told(*first.failure);
    failing_schedules.insert(first.outcome.schedules);
  }
  EXPECT_GT(failing_schedules.size(), 1U) << "The seed makes no difference.";
}

}  // namespace
}  // namespace selftest
