#include "grader/build/assembly.hpp"

#include "grader/build/diagnostics.hpp"
#include "grader/build/fair_play.hpp"
#include "grader/text.hpp"

namespace grader {
namespace {

constexpr unsigned kCompilerSeconds = 60;
constexpr std::size_t kCompilerAddressSpace = std::size_t{3} << 30;

}  // namespace

Assembly::Assembly(Workshop& workshop, Profile profile, const Parts& parts)
    : workshop_(workshop), profile_(profile) {
  write_parts(parts, executable_->scratch.path());
  for (const Part& part : parts) executable_->own_files[part.path] = part.text;
}

fs::path Assembly::add_file(const fs::path& name, const std::string& path,
                            const std::string& text) {
  write_file(executable_->scratch / name, with_original_path(text, path));
  executable_->own_files[path] = text;
  return executable_->scratch / name;
}

void Assembly::compile(const fs::path& source, const Strings& flags, DebugInfo debug_info) {
  Strings command = workshop_.compiler_for(profile_) + flags;
  if (source.extension() == ".c") std::erase(command, "-std=gnu++20");
  if (debug_info == DebugInfo::variables) command.emplace_back("-g");
  run(command + Strings{"-fno-caret-diagnostics", "-ferror-limit=1", "-ftemplate-backtrace-limit=0",
                        "-I", executable_->scratch.path(), "-c", source, "-o", object()},
      kCompilerAddressSpace);
}

void Assembly::defer_constructors(const Strings& more_edits) {
  run(Strings{"objcopy", "--rename-section=.init_array=deferred_constructors"} + more_edits +
      Strings{object()});
}

void Assembly::compile_exercise(const fs::path& adapter, DebugInfo debug_info) {
  const fs::path& workspace = executable_->scratch.path();
  std::optional<Failure>& failure = executable_->failure;
  compile(adapter, fair_play_flags(workspace), debug_info);
  if (failure) {
    failure = explain_forbidden_attribute(*failure);
    return;
  }
  const ObjectFile compiled = ObjectFile::read(object());
  failure = find_foul_play(compiled, workspace);
  defer_constructors(private_name_edits(compiled) +
                     Strings{"--rename-section=.init_array.0=deferred_constructors",
                             "--redefine-sym=clock_gettime=explored_clock_gettime"});
}

// The student's object comes first: where an inline function is in several, the linker keeps the
// first copy, and that must be one which TSan has instrumented.
std::unique_ptr<Executable> Assembly::link(const std::vector<Source>& ours,
                                           const Strings& libraries) {
  if (executable_->failure) return std::move(executable_);
  const Strings objects = workshop_.objects(ours);
  const Toolchain& toolchain = workshop_.toolchain();
  Strings command = Strings{toolchain.compiler(), object()} + objects + libraries +
                    toolchain.link_flags(profile_) + Strings{"-o", executable_->path()};
  if (!objects.empty()) command.push_back(workshop_.wrap_argument(objects));
  run(command);
  return std::move(executable_);
}

void Assembly::run(const Strings& arguments, std::size_t address_space) {
  if (executable_->failure) return;
  // With nowhere to put it, `#pragma clang module build` cannot compile code of its own, out of
  // reach of fair_play_flags. Nothing else here needs a temporary file.
  const Completed completed = workshop_.runner().run({.arguments = arguments,
                                                      .environment = {{"TMPDIR", "/dev/null"}},
                                                      .cpu_seconds = kCompilerSeconds,
                                                      .wall_seconds = 10 * kCompilerSeconds,
                                                      .address_space = address_space,
                                                      .workspace = executable_->scratch.path()});
  if (!completed.ok()) executable_->failure = explain_build_error(completed, *executable_);
}

void add_folders(std::vector<Source>& sources, std::initializer_list<const char*> folders) {
  for (const char* folder : folders) {
    for (const fs::path& file : files_in(folder, ".cpp")) {
      sources.push_back({file, Profile::unobserved});
    }
  }
}

void add_explorer(std::vector<Source>& sources) {
  add_folders(sources,
              {"tests/explorer/search", "tests/explorer/engine", "tests/explorer/stand_ins"});
}

}  // namespace grader
