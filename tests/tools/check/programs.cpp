// `make demo-stageN`, `make run` and `make explore`: whole programs.
#include "grader/progress.hpp"
#include "grader/text.hpp"
#include "tools/check/commands.hpp"

namespace tools {

using namespace grader;

namespace {

constexpr unsigned kDemoSeconds = 60;

const std::string& required_file(const Options& options, std::string_view target) {
  if (options.file.empty()) throw Error("Name a program: make {} FILE=prog.cpp", target);
  return options.file;
}

std::string pass_text(const explorer::Outcome& outcome) {
  std::string text = wrap(fmt::format("No failure in {} ({} steps). That is evidence, not proof: "
                                      "SCHEDULES=n tries more, SEED=n others.",
                                      count_of(outcome.schedules, "schedule"), outcome.steps),
                          2);
  if (outcome.exit_status == 0) return text;
  return text + wrap(printable(fmt::format(
                         "In some schedule it ended with status {}. The last that it printed: {}",
                         outcome.exit_status, outcome.output.view())),
                     2);
}

}  // namespace

int demo(Session& session) {
  const Stage& stage = session.course.stage(session.options.stage);
  const fs::path source = stage.lesson().parent_path() / "demo.cpp";
  const Submission showcase = session.showcase();
  name_parts(showcase.parts_used_by(read_text(source)));
  const auto executable = build_program(session.workshop, source, showcase, Profile::plain_program);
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

}  // namespace tools
