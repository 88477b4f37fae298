// `make replay` for a drill.
#include "tools/drills/commands.hpp"

// The check tool keeps replay_trial and nothing_ran to itself, and replay.cpp needs programs.cpp.
#include "tools/check/programs.cpp"  // NOLINT(bugprone-suspicious-include)
#include "tools/check/replay.cpp"    // NOLINT(bugprone-suspicious-include)

namespace tools {

int replay_drill(Session& asked) {
  Session session(asked.options.only.empty() ? recall_failure(asked.options) : asked.options);
  const Options& options = session.options;
  const Drills drills = Drills::load();
  const Drill* drill = drills.find(options.only);
  if (drill == nullptr) return replay(asked);
  fs::remove(kTimeline);

  const DrillFile file = read_drill(*drill, drill_folder(options));
  if (!file.can_be_built()) throw Error("{}", file.text);
  const auto executable =
      build_drill(session.workshop, file, options.gdb ? DebugInfo::variables : DebugInfo::lines);
  if (executable->failure) return nothing_ran(*executable->failure);
  const DrillRun run = run_drill(session.workshop, *executable, *drill,
                                 {.seed = options.seed, .explain = Explain::no});
  if (run.trial) return replay_trial(session, *run.trial, drill->name + ": " + drill->title);
  if (run.failure) return nothing_ran(*run.failure);
  print(drill->name + " passes, so there is nothing to replay.\n");
  return kPassed;
}

}  // namespace tools
