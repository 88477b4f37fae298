#include "grader/drills/drill_check.hpp"

#include "grader/build/assembly.hpp"
#include "grader/progress.hpp"
#include "grader/report/failure_text.hpp"
#include "grader/report/json.hpp"
#include "grader/text.hpp"

namespace grader {
namespace {

// What is linked with the drill.
std::vector<Source> harness_of(const Drill& drill) {
  std::vector<Source> sources;
  const auto add = [&](const char* file) { sources.push_back({file, Profile::unobserved}); };
  add("tests/drills/check.cpp");
  if (drill.real_signals) {
    add("tests/drills/signalled.cpp");
    add("tests/stage5/signal_probes.cpp");
    add("tests/support/free_threads.cpp");
    add("tests/support/thread_states.cpp");
  } else {
    add("tests/drills/explored.cpp");
  }
  add("tests/support/background.cpp");
  add("tests/support/probes.cpp");
  add_explorer(sources);
  return sources;
}

fs::path memory_of(Workshop& workshop, const DrillFile& file, const CheckOptions& options) {
  const Drill& drill = *file.drill;
  std::string key = memory_key(options);
  key += fingerprint(file.path) + fingerprint(file.text) + join(drill.must_catch, "\n");
  key += workshop.key_of({drill.check(), Profile::exercise});
  for (const Source& source : harness_of(drill)) key += workshop.key_of(source);
  return workshop.folder() / "results" / (drill.name + "-" + fingerprint(key) + ".json");
}

}  // namespace

DrillFile read_drill(const Drill& drill, const fs::path& folder) {
  Part file = read_own_file(folder, drill.in(""));
  if (file.state == Part::State::missing) {
    file.text =
        fmt::format("{} is missing. Its starter is {}.", file.path, drill.starter().string());
  }
  return {&drill, file.state, file.path, file.text};
}

std::unique_ptr<Executable> build_drill(Workshop& workshop, const DrillFile& file,
                                        DebugInfo debug_info) {
  const Drill& drill = *file.drill;
  Assembly assembly(workshop, Profile::exercise, {});
  assembly.add_file("drills/" + drill.name + ".cpp", file.path, file.text);
  show_progress("Compiling " + drill.name);
  assembly.compile(drill.check(), {}, debug_info);
  assembly.defer_constructors({"--redefine-sym=main=explored_main"});
  return assembly.link(harness_of(drill), {"-l:libgtest.a", "-l:libboost_context.a"});
}

DrillRun run_drill(Workshop& workshop, const Executable& executable, const Drill& drill,
                   const CheckOptions& options) {
  show_progress("Testing " + drill.name);
  // Version 0 is the drill's check. The others are wrong ones, which the student's test must catch.
  for (std::size_t version = 0; version <= drill.must_catch.size(); ++version) {
    const Trial trial{executable, {std::to_string(version)}, options.seed};
    Verdict verdict = run_trial(workshop, trial, version == 0 ? options.explain : Explain::no);
    if (version > 0) {
      if (!verdict.failure) {
        return {
            Failure{.kind = Kind::assertion,
                    .message = fmt::format("Your test does not catch {}, in any schedule tried.",
                                           drill.must_catch[version - 1])}};
      }
      if (verdict.failure->kind == Kind::assertion) continue;
      verdict = run_trial(workshop, trial, options.explain);
    }
    if (!verdict.failure) continue;
    return {verdict.failure, drill.real_signals ? std::nullopt : std::optional(trial),
            !verdict.outcome.killed};
  }
  return {};
}

DrillResult check_drill(Workshop& workshop, const DrillFile& file, const CheckOptions& options) {
  if (!file.can_be_built()) {
    const Kind kind = file.state == Part::State::missing ? Kind::todo : Kind::compile_error;
    return {file, Failure{.kind = kind, .message = file.text}};
  }
  const fs::path memory = memory_of(workshop, file, options);
  if (options.remember && fs::exists(memory)) {
    if (const auto remembered = results_from_json(read_file(memory), {nullptr})) {
      return {file, remembered->front().failure};
    }
  }
  const std::unique_ptr<Executable> executable = build_drill(workshop, file);
  if (executable->failure) return {file, executable->failure};
  const DrillRun run = run_drill(workshop, *executable, *file.drill, options);
  if (options.remember && run.repeatable) {
    write_file(memory, results_to_json({{nullptr, run.failure}}));
  }
  return {file, run.failure};
}

std::string drill_line(const DrillResult& result, const Palette& palette) {
  const Part::State state = result.file.state;
  const bool is_begun = state != Part::State::untouched && state != Part::State::missing;
  const std::string verdict = !result.failure ? palette.green("PASS")
                              : is_begun      ? palette.red("FAIL")
                                              : palette.yellow("TODO");
  return fmt::format("{}  {}: {}", verdict, result.file.drill->name, result.file.drill->title);
}

std::string drill_text(const DrillResult& result, const ReportContext& context) {
  const Drill& drill = *result.file.drill;
  std::string text = drill_line(result, context.palette) + '\n';
  if (!result.failure) return text + wrap(drill.why, 6);
  text += '\n' + failure_text(*result.failure, context.palette, Length::brief);
  text += fmt::format("\n  Edit {}\n  Read {}{}\n", printable(result.file.path),
                      drill.section.empty() ? "" : '"' + drill.section + "\" in ",
                      drill.lesson().string());
  text += fmt::format("  A nudge:  make hint ONLY={}{}\n", drill.name, context.variables);
  if (drill.real_signals || result.failure->narrative.threads.empty()) return text;
  return text + fmt::format("  Every step, and a timeline:  make replay ONLY={}{}\n", drill.name,
                            context.variables);
}

}  // namespace grader
