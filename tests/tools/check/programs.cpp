// `make demo-stageN`, `make run` and `make explore`: whole programs.
#include <csignal>
#include <iomanip>

#include "grader/progress.hpp"
#include "grader/text.hpp"
#include "tools/check/commands.hpp"

namespace check_tool {

using namespace grader;

namespace {

constexpr unsigned kDemoSeconds = 60;

const std::string& required_file(const Options& options, std::string_view target) {
  if (options.file.empty()) throw Error("Name a program: make {} FILE=prog.cpp", target);
  return options.file;
}

// Separated by spaces; double quotes keep one together.
Strings arguments_of(const Options& options) {
  Strings arguments;
  std::istringstream text(options.arguments);
  for (std::string argument; text >> std::quoted(argument);) arguments.push_back(argument);
  return arguments;
}

int run_on_terminal(Session& session, const Executable& executable, unsigned wall_seconds) {
  if (executable.failure) {
    print(failure_text(*executable.failure, Palette::for_standard_output(), Length::brief));
    return kFailed;
  }
  clear_progress();
  const std::string sanitizer = "atexit_sleep_ms=0 external_symbolizer_path='" +
                                session.workshop.toolchain().symbolizer() + "'";
  const Completed completed =
      session.runner.run({.arguments = Strings{executable.path()} + arguments_of(session.options),
                          .environment = {{"TSAN_OPTIONS", sanitizer}},
                          .shares_terminal = true,
                          .wall_seconds = wall_seconds});
  if (completed.status == 128 + SIGALRM) {
    print(fmt::format("\nStopped after {} seconds: something hangs.\n", wall_seconds));
  }
  return completed.status;
}

std::string pass_text(const explorer::Outcome& outcome) {
  std::string text = wrap(fmt::format("No failure in {} ({} steps). That is evidence, not proof: "
                                      "SCHEDULES=n tries more, SEED=n others.",
                                      count_of(outcome.schedules, "schedule"), outcome.steps),
                          2);
  if (outcome.exit_status == 0) return text;
  return text +
         wrap(printable(fmt::format("In some schedule it ended with status {}. It printed: {}",
                                    outcome.exit_status, outcome.output.view())),
              2);
}

}  // namespace

int demo(Session& session) {
  const Stage& stage = session.course.stage(session.options.stage);
  const Submission submission = session.options.from.empty()
                                    ? Submission(session.course, "exercises", Borrowing::everything)
                                    : session.submission();
  const auto executable = build_program(session.workshop, stage.lesson().parent_path() / "demo.cpp",
                                        submission, Profile::plain_program);
  return run_on_terminal(session, *executable, kDemoSeconds);
}

int run(Session& session) {
  const auto executable = build_program(session.workshop, required_file(session.options, "run"),
                                        session.submission(), Profile::sanitized_program);
  return run_on_terminal(session, *executable, 0);
}

Trial exploration_of(const Executable& executable, const Options& options) {
  return {executable, arguments_of(options), options.seed, options.schedules, !options.races};
}

int explore(Session& session) {
  const Options& options = session.options;
  const Palette palette = Palette::for_standard_output();
  const std::string name = printable(required_file(options, "explore"));
  const auto executable = build_program(session.workshop, options.file, session.submission(),
                                        Profile::explored_program);
  show_progress("Exploring");
  const Verdict verdict =
      executable->failure
          ? Verdict{executable->failure, {}, {}}
          : run_trial(session.workshop, exploration_of(*executable, options), Explain::yes);
  if (!verdict.failure) {
    print(fmt::format("{}  {}\n\n{}", palette.green("PASS"), name, pass_text(verdict.outcome)));
    return kPassed;
  }
  const Failure& failure = *verdict.failure;
  const std::string story = failure_text(failure, palette, Length::brief);
  // A program may have good reasons to run long, or to print or allocate much.
  const bool is_fault = failure.kind == Kind::assertion || failure.kind == Kind::data_race ||
                        failure.kind == Kind::use_after_destroy || failure.kind == Kind::deadlock ||
                        failure.kind == Kind::crash;
  if (!is_fault) {
    print(fmt::format("{}  {}\n\n{}", palette.yellow("NO VERDICT"), name, story));
    return kNoVerdict;
  }
  print(fmt::format("{}  {}: {} in schedule {}\n\n{}\n  Every step, and a timeline:  make replay\n",
                    palette.red("FAIL"), name, name_of(failure.kind), verdict.outcome.schedules,
                    story));
  if (failure.kind == Kind::data_race) {
    print(
        "  ThreadSanitizer's own report:  make replay RAW=1\n"
        "  The harm that it can do:  add RACES=0\n");
  }
  remember_failure(options);
  return kFailed;
}

}  // namespace check_tool
