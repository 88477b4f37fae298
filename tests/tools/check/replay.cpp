// `make replay`. A search repeats exactly, so nothing is stored but what was asked for: the failure
// is found again in the code as it is now, and can never be a stale one.
#include <csignal>

#include "grader/drills/drill_check.hpp"
#include "grader/progress.hpp"
#include "grader/report/json.hpp"
#include "grader/text.hpp"
#include "tools/check/commands.hpp"

namespace tools {

using namespace grader;

namespace {

constexpr const char* kTimeline = "build/timeline.html";

void name_frames(const Session& session, Command& command) {
  command.environment["TSAN_OPTIONS"] =
      "symbolize=1 external_symbolizer_path='" + session.workshop.toolchain().symbolizer() + "'";
}

int debug(Session& session, Command command) {
  if (!find_program({"gdb"})) throw Error("GDB=1 needs gdb: sudo apt install gdb");
  name_frames(session, command);
  const std::string guide =
      R"(echo \nThis is the moment of the failure, deep inside the checks.\n)"
      R"(`bt` lists the calls that led here, and `frame N` goes to one in your file.\n)"
      R"(Also try: print, info threads, thread 2, quit.\n)";
  command.arguments = Strings{"gdb",   "-q",
                              "-ex",   "set print thread-events off",
                              "-ex",   "break explorer_failure",
                              "-ex",   "run",
                              "-ex",   guide,
                              "--args"} +
                      command.arguments;
  command.shares_terminal = true;
  std::signal(SIGINT, [](int) {});  // Ctrl-C is for gdb
  return session.runner.run(command).status;
}

int show_raw_report(Session& session, Command command) {
  name_frames(session, command);
  const std::string output = session.runner.run(command).output;
  const std::size_t report = output.find("WARNING: ThreadSanitizer");
  if (report == std::string::npos) {
    print("ThreadSanitizer has nothing to say about this failure.\n");
    return kPassed;
  }
  print(printable(output.substr(report)) +
        wrap("ThreadSanitizer numbers the threads in its own way. Under the explorer, whatever "
             "`new` has made lies in `explorer::arena`.",
             0));
  return kPassed;
}

int replay_trial(Session& session, const Trial& trial, const std::string& title) {
  show_progress("Finding the failure again");
  const Verdict verdict = run_trial(session.workshop, trial, Explain::yes);
  if (!verdict.failure) {
    print("It does not fail any more, so there is nothing to replay.\n");
    return kPassed;
  }
  const bool replayable = !verdict.story_file.empty();
  if (replayable && session.options.gdb) {
    return debug(session, replay_command(trial, verdict.story_file));
  }
  if (replayable && session.options.raw) {
    return show_raw_report(session, replay_command(trial, verdict.story_file));
  }
  const Palette palette = Palette::for_standard_output();
  print(fmt::format("{}  {}\n\n{}\n", palette.red("FAIL"), title,
                    failure_text(*verdict.failure, palette, Length::whole)));
  print(replayable ? "  Replayed on real threads. To stop there in a debugger, add GDB=1\n"
                   : "  This failure cannot be replayed alone on real threads.\n");
  if (verdict.failure->narrative.threads.empty()) return kPassed;
  write_file(kTimeline, timeline_html(title, *verdict.failure));
  print(fmt::format("  Step through it in a browser:  {}\n", kTimeline));
  return kPassed;
}

int nothing_ran(const Failure& failure) {
  print("There is no schedule to replay.\n" +
        failure_text(failure, Palette::for_standard_output(), Length::brief));
  return kFailed;
}

int replay_drill(Session& session, const Drill& drill, DebugInfo debug_info) {
  const DrillFile file = read_drill(drill, session.folder());
  if (!file.can_be_built()) throw Error("{}", file.text);
  const auto executable = build_drill(session.workshop, file, debug_info);
  if (executable->failure) return nothing_ran(*executable->failure);
  const DrillRun run = run_drill(session.workshop, *executable, drill,
                                 {.seed = session.options.seed, .explain = Explain::no});
  if (run.trial) return replay_trial(session, *run.trial, drill.name + ": " + drill.title);
  if (run.failure) return nothing_ran(*run.failure);
  print(drill.name + " passes, so there is nothing to replay.\n");
  return kPassed;
}

}  // namespace

int replay(Session& asked) {
  const Options& chosen = asked.options;
  const bool is_named = !chosen.only.empty() || !chosen.file.empty();
  Session session(is_named ? chosen : recall_failure(chosen));
  const Options& options = session.options;
  const DebugInfo debug_info = options.gdb ? DebugInfo::variables : DebugInfo::lines;
  fs::remove(kTimeline);

  if (!options.file.empty()) {
    const auto executable = build_program(session.workshop, options.file, session.submission(),
                                          Profile::explored_program, debug_info);
    if (executable->failure) return nothing_ran(*executable->failure);
    return replay_trial(session, exploration_of(*executable, options), printable(options.file));
  }

  const Drills drills = Drills::load();
  if (const Drill* drill = drills.find(options.only))
    return replay_drill(session, *drill, debug_info);

  const Parts parts = session.submission().parts_for(session.course.exercise(options.only));
  const auto results = session.checker.check_exercise(parts, session.check_options());
  const TestResult* failed = first_failure_in(results);
  if (failed == nullptr) {
    print(parts.front().exercise->name + " passes every test, so there is nothing to replay.\n");
    return kPassed;
  }
  const Failure& failure = *failed->failure;
  if (failure.kind == Kind::todo || failure.kind == Kind::compile_error)
    return nothing_ran(failure);
  const auto executable = build_tests(session.workshop, parts, debug_info);
  return replay_trial(session, trial_of(*executable, *failed->test, failure.seed),
                      title_of(*failed));
}

}  // namespace tools
