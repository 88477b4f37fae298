#include "grader/trial.hpp"

#include "explorer/search/request.hpp"
#include "grader/doctor.hpp"
#include "grader/story/narrator.hpp"
#include "grader/text.hpp"
#include "todo.hpp"

namespace grader {
namespace {

namespace request = explorer::request;
using explorer::Fault;

// The explorer's own watchdog ends a stuck schedule long before.
constexpr unsigned kWallSeconds = 1800;
constexpr std::size_t kLinesOfOutput = 4;

Kind kind_of(const explorer::Outcome& outcome) {
  switch (outcome.fault) {
    case Fault::assertion: return Kind::assertion;
    case Fault::data_race: return Kind::data_race;
    case Fault::use_after_destroy: return Kind::use_after_destroy;
    case Fault::deadlock: return Kind::deadlock;
    case Fault::thread_leak: return Kind::thread_leak;
    case Fault::busy_wait: return Kind::busy_wait;
    case Fault::timeout: return Kind::timeout;
    case Fault::endless_output: return Kind::endless_output;
    case Fault::out_of_memory: return Kind::out_of_memory;
    case Fault::unsupported: return Kind::unsupported;
    case Fault::exited:
      return outcome.exit_status == workerpool::kTodoExitStatus ? Kind::todo : Kind::crash;
    default: return Kind::crash;
  }
}

Failure failure_of(const explorer::Outcome& outcome) {
  Failure failure{.kind = kind_of(outcome),
                  .rule = std::string(outcome.rule.view()),
                  .message = std::string(outcome.message.view())};
  const auto lines = lines_of(trim(outcome.output.view()));
  if (lines.empty()) return failure;
  if (failure.kind == Kind::todo) {
    failure.message = lines.back();
    return failure;
  }
  failure.excerpt = "  The last that it printed:\n";
  for (const std::string_view line :
       std::span(lines).last(std::min(lines.size(), kLinesOfOutput))) {
    // The library's own checks lead with a long path and signature.
    const std::size_t check = line.find("Assertion '");
    failure.excerpt += fmt::format(
        "    {}\n", line.substr(check == std::string_view::npos ? 0 : check).substr(0, 120));
  }
  return failure;
}

Command command_of(const Trial& trial) {
  Command command{.arguments = Strings{trial.executable.path()} + trial.arguments,
                  .workspace = trial.executable.scratch.path()};
  if (trial.allow_races) command.environment[request::kAllowRaces] = "1";
  return command;
}

fs::path unique_file(const Executable& executable, std::string_view purpose) {
  static std::atomic<unsigned> files = 0;
  return executable.scratch / fmt::format("{}-{:08}", purpose, ++files);
}

}  // namespace

Trial trial_of(const Executable& executable, const Test& test, std::uint64_t seed) {
  return {executable, {"--gtest_filter=" + test.name}, seed, test.schedules};
}

Verdict run_trial(Workshop& workshop, const Trial& trial, Explain explain) {
  const fs::path outcome_file = unique_file(trial.executable, "outcome");
  const fs::path story_file = unique_file(trial.executable, "story");
  Command command = command_of(trial);
  command.wall_seconds = kWallSeconds;
  command.environment[request::kSeed] = std::to_string(trial.seed);
  command.environment[request::kOutcomeFile] = outcome_file;
  if (trial.schedules > 0)
    command.environment[request::kSchedules] = std::to_string(trial.schedules);
  if (explain == Explain::yes) command.environment[request::kStoryFile] = story_file;
  const Completed completed = workshop.runner().run(command);

  Verdict verdict{};
  const auto outcome = request::load<explorer::Outcome>(outcome_file.c_str());
  // A pass counts only if the process that watched the test lived to agree.
  if (outcome && (outcome->fault != Fault::none || completed.ok())) {
    verdict.outcome = *outcome;
  } else {
    // A machine on which TSan cannot start must not pass for a wrong submission.
    require_healthy_machine(workshop);
    if (completed.ok() && contains(completed.output, "Running 0 tests")) {
      throw Error("The manifest lists a test that does not exist: {}", join(trial.arguments, " "));
    }
    verdict.outcome.fault = Fault::crash;
    verdict.outcome.killed = true;
    verdict.outcome.message.assign("The test's process ended without a verdict.");
  }
  if (verdict.outcome.fault == Fault::none) return verdict;

  const auto story = request::load<explorer::Story>(story_file.c_str());
  verdict.failure = failure_of(story ? story->outcome : verdict.outcome);
  verdict.failure->seed = trial.seed;
  if (story && verdict.failure->kind != Kind::todo) {
    verdict.failure->narrative = narrate(workshop, trial.executable, *story);
    if (story->on_real_threads) verdict.story_file = story_file;
  }
  return verdict;
}

std::size_t count_passes(Workshop& workshop, const Executable& executable,
                         std::span<const Slice> slices) {
  const fs::path tally_file = unique_file(executable, "tally");
  Command command = command_of({executable});
  command.wall_seconds = kWallSeconds;
  command.environment[request::kTallyFile] = tally_file;
  std::string& queue = command.environment[request::kQueue];
  for (const Slice& slice : slices) {
    queue += fmt::format("{} {} {} ", slice.test->name, slice.seed, slice.schedules);
  }
  if (!workshop.runner().run(command).ok()) return 0;
  const auto tally = request::load<request::Tally>(tally_file.c_str());
  return tally ? tally->passed : 0;
}

Command replay_command(const Trial& trial, const fs::path& story_file) {
  Command command = command_of(trial);
  command.environment[request::kReplayFile] = story_file;
  return command;
}

}  // namespace grader
