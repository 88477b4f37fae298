#include "grader/drills/drill_check.hpp"

#include "grader/build/diagnostics.hpp"
#include "grader/progress.hpp"
#include "grader/report/failure_text.hpp"
#include "grader/report/json.hpp"
#include "grader/text.hpp"

namespace grader {
namespace {

constexpr std::uintmax_t kLargestFile = std::uintmax_t{1} << 20;
constexpr unsigned kCompilerSeconds = 60;
constexpr std::size_t kCompilerAddressSpace = std::size_t{3} << 30;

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
  for (const Source& source : test_sources({})) {
    if (source.path.native().starts_with("tests/explorer/")) sources.push_back(source);
  }
  return sources;
}

fs::path memory_of(Workshop& workshop, const DrillFile& file, const CheckOptions& options) {
  const Drill& drill = *file.drill;
  // The tool's own time stamp stands for the way in which it runs and words things.
  std::string key = fmt::format("{} {} {}", options.seed, options.explain == Explain::yes,
                                fs::last_write_time("/proc/self/exe").time_since_epoch().count());
  key += fingerprint(file.path) + fingerprint(file.text) + join(drill.must_catch, "\n");
  key += workshop.key_of({drill.check(), Profile::exercise});
  for (const Source& source : harness_of(drill)) key += workshop.key_of(source);
  return workshop.folder() / "results" / (drill.name + "-" + fingerprint(key) + ".json");
}

// The path as it is spelled on disk, where letter case and separators may differ.
fs::path as_saved(fs::path folder, const fs::path& inside) {
  for (const fs::path& name : inside) {
    std::set<fs::path> alike;
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
      if (canonical_name(entry.path().filename()) == canonical_name(name)) alike.insert(entry);
    }
    folder = alike.size() == 1 ? *alike.begin() : folder / name;
  }
  return folder.lexically_normal();
}

}  // namespace

DrillFile read_drill(const Drill& drill, const fs::path& folder) {
  const std::string path = as_saved(folder, drill.in(""));
  const auto file = [&](Part::State state, std::string text) {
    return DrillFile{&drill, state, path, std::move(text)};
  };
  if (!fs::exists(path)) {
    return file(Part::State::missing,
                fmt::format("{} is missing. Its starter is {}.", path, drill.starter().string()));
  }
  if (!fs::is_regular_file(path) || fs::file_size(path) > kLargestFile) {
    return file(Part::State::unreadable, path + " is not an ordinary file of at most 1 MB.");
  }
  const std::string text = read_text(path);
  if (text.find('\0') != std::string::npos) {
    return file(Part::State::unreadable, path + " is not UTF-8 text. Save it again as UTF-8.");
  }
  return file(text == read_text(drill.starter()) ? Part::State::untouched : Part::State::written,
              text);
}

std::unique_ptr<Executable> build_drill(Workshop& workshop, const DrillFile& file,
                                        DebugInfo debug_info) {
  const Drill& drill = *file.drill;
  auto executable = std::make_unique<Executable>();
  const fs::path& scratch = executable->scratch.path();
  const std::string object = scratch / "program.o";
  write_file(scratch / "drills" / (drill.name + ".cpp"), with_original_path(file.text, file.path));
  executable->own_files[file.path] = file.text;
  const auto run = [&](const Strings& arguments, std::size_t address_space = 0) {
    const Completed completed = workshop.runner().run({.arguments = arguments,
                                                       .cpu_seconds = kCompilerSeconds,
                                                       .wall_seconds = 10 * kCompilerSeconds,
                                                       .address_space = address_space,
                                                       .workspace = scratch});
    if (!completed.ok()) executable->failure = explain_build_error(completed, *executable);
    return completed.ok();
  };

  show_progress("Compiling " + drill.name);
  Strings compile = workshop.compiler_for(Profile::exercise) + Strings{"-fno-caret-diagnostics",
                                                                       "-ferror-limit=1",
                                                                       "-I",
                                                                       scratch,
                                                                       "-c",
                                                                       drill.check(),
                                                                       "-o",
                                                                       object};
  if (debug_info == DebugInfo::variables) compile.emplace_back("-g");
  // See explorer/search/constructors.hpp.
  const Strings edit{"objcopy", "--rename-section=.init_array=deferred_constructors",
                     "--redefine-sym=main=explored_main", object};
  if (!run(compile, kCompilerAddressSpace) || !run(edit)) return executable;

  const Strings objects = workshop.objects(harness_of(drill));
  run(Strings{workshop.toolchain().compiler(), object} + objects +
      workshop.toolchain().link_flags(Profile::exercise) +
      Strings{"-l:libgtest.a", "-l:libboost_context.a", workshop.wrap_argument(objects), "-o",
              executable->path()});
  return executable;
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
  if (drill.real_signals || result.failure->narrative.threads.empty()) return text;
  return text + fmt::format("  Every step, and a timeline:  make replay ONLY={}{}\n", drill.name,
                            context.variables);
}

}  // namespace grader
