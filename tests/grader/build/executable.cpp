#include "grader/build/executable.hpp"

#include "grader/build/diagnostics.hpp"
#include "grader/build/uncontrolled_calls.hpp"
#include "grader/progress.hpp"
#include "grader/text.hpp"

namespace grader {
namespace {

constexpr unsigned kCompilerSeconds = 60;
constexpr std::size_t kCompilerAddressSpace = std::size_t{3} << 30;
constexpr std::uintmax_t kLargestProgram = std::uintmax_t{16} << 20;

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

// Each step does nothing once an earlier one has failed.
class Assembly {
 public:
  Assembly(Workshop& workshop, Profile profile, const Parts& parts)
      : workshop_(workshop), profile_(profile) {
    write_parts(parts, executable_->scratch.path());
    for (const Part& part : parts) executable_->own_files[part.path] = part.text;
  }

  Executable& executable() { return *executable_; }
  std::string object() const { return executable_->scratch / "program.o"; }

  void compile(const fs::path& source, const Strings& flags, DebugInfo debug_info) {
    Strings command = workshop_.compiler_for(profile_) + flags;
    if (source.extension() == ".c") std::erase(command, "-std=gnu++20");
    if (debug_info == DebugInfo::variables) command.emplace_back("-g");
    run(command + Strings{"-fno-caret-diagnostics", "-ferror-limit=1", "-I",
                          executable_->scratch.path(), "-c", source, "-o", object()},
        kCompilerAddressSpace);
  }

  // See explorer/search/constructors.hpp.
  void defer_constructors(const Strings& more_edits) {
    run(Strings{"objcopy", "--rename-section=.init_array=deferred_constructors"} + more_edits +
        Strings{object()});
  }

  // The student's object comes first: where an inline function is in several, the linker keeps the
  // first copy, and that must be one which TSan has instrumented.
  std::unique_ptr<Executable> link(const Strings& objects, const Strings& libraries) {
    const Toolchain& toolchain = workshop_.toolchain();
    Strings command = Strings{toolchain.compiler(), object()} + objects + libraries +
                      toolchain.link_flags(profile_) + Strings{"-o", executable_->path()};
    if (!objects.empty()) command.push_back(workshop_.wrap_argument(objects));
    run(command);
    return std::move(executable_);
  }

 private:
  void run(const Strings& arguments, std::size_t address_space = 0) {
    if (executable_->failure) return;
    const Completed completed = workshop_.runner().run({.arguments = arguments,
                                                        .cpu_seconds = kCompilerSeconds,
                                                        .wall_seconds = 10 * kCompilerSeconds,
                                                        .address_space = address_space,
                                                        .workspace = executable_->scratch.path()});
    if (!completed.ok()) executable_->failure = explain_build_error(completed, *executable_);
  }

  Workshop& workshop_;
  Profile profile_;
  std::unique_ptr<Executable> executable_ = std::make_unique<Executable>();
};

// Old programs break rules that newer compilers enforce.
Strings lenient_flags(bool is_c) {
  if (!is_c) {
    return {"-Wno-register", "-Wno-dynamic-exception-spec", "-Wno-c++11-narrowing",
            "-Wno-reserved-user-defined-literal"};
  }
  return {"-xc",
          "-std=gnu17",
          "-Wno-implicit-function-declaration",
          "-Wno-implicit-int",
          "-Wno-int-conversion",
          "-Wno-incompatible-pointer-types",
          "-Wno-return-type"};
}

// Only the program's own calls of these go to the explorer; TSan and the C library need the real
// ones.
Strings renames_for_explorer(const Strings& symbols) {
  Strings names{"main", "clock_gettime", "free", "realloc"};
  // getline passes the program's buffer to the real realloc.
  const auto grows_buffers = [](const std::string& name) {
    return name == "getline" || name.ends_with("getdelim") || name == "reallocarray";
  };
  if (std::none_of(symbols.begin(), symbols.end(), grows_buffers))
    names = names + Strings{"malloc", "calloc"};
  for (std::string& name : names) name = fmt::format("--redefine-sym={0}=explored_{0}", name);
  return names;
}

std::vector<Source> program_sources(Profile profile) {
  std::vector<Source> sources;
  if (profile == Profile::sanitized_program) {
    sources.push_back({"tests/explorer/stand_ins/exceptions.cpp", Profile::unobserved});
  } else if (profile == Profile::explored_program) {
    add_explorer(sources);
    add_folders(sources, {"tests/explorer/program"});
  }
  return sources;
}

}  // namespace

std::vector<Source> test_sources(const Exercise& exercise) {
  std::vector<Source> sources;
  for (const std::string& file : exercise.tests)
    sources.push_back({"tests/" + file, Profile::tests});
  for (const std::string& file : exercise.models) {
    sources.push_back({"tests/" + file, Profile::unobserved});
  }
  add_folders(sources, {"tests/support", "tests/model"});
  add_explorer(sources);
  return sources;
}

std::unique_ptr<Executable> build_tests(Workshop& workshop, const Parts& parts,
                                        DebugInfo debug_info) {
  const Exercise& exercise = *parts.front().exercise;
  Assembly assembly(workshop, Profile::exercise, parts);
  show_progress("Compiling " + exercise.file());
  assembly.compile(exercise.adapter(), {}, debug_info);
  assembly.defer_constructors({});
  if (assembly.executable().failure) return assembly.link({}, {});
  return assembly.link(workshop.objects(test_sources(exercise)),
                       {"-l:libgtest.a", "-l:libboost_context.a"});
}

std::unique_ptr<Executable> build_program(Workshop& workshop, const fs::path& file,
                                          const Submission& submission, Profile profile,
                                          DebugInfo debug_info, const Strings& libraries) {
  if (!fs::is_regular_file(file)) throw Error("There is no file {}.", file.string());
  if (fs::file_size(file) > kLargestProgram) throw Error("{} is larger than 16 MB.", file.string());
  const std::string text = read_text(file);
  const std::string path = file.lexically_normal();
  const bool is_c = file.extension() == ".c";

  Assembly assembly(workshop, profile, submission.parts_used_by(text));
  Executable& executable = assembly.executable();
  const fs::path copy = executable.scratch / (is_c ? "source.c" : "source.cpp");
  write_file(copy, with_original_path(text, path));
  executable.own_files[path] = text;
  show_progress("Compiling " + printable(file.filename().string()));
  // Searched last, so that a header beside the program never hides an exercise.
  assembly.compile(copy,
                   lenient_flags(is_c) + Strings{"-idirafter", fs::absolute(file).parent_path()},
                   debug_info);
  if (profile != Profile::explored_program) {
    return assembly.link(workshop.objects(program_sources(profile)), libraries);
  }
  const Strings symbols = undefined_symbols(workshop.runner(), assembly.object());
  if (!executable.failure) executable.failure = find_uncontrolled_call(symbols);
  assembly.defer_constructors(renames_for_explorer(symbols));
  if (executable.failure) return assembly.link({}, {});
  return assembly.link(workshop.objects(program_sources(profile)),
                       {"-l:libboost_context.a", "-Wl,-T,tests/explorer/program/globals.ld",
                        "-Wl,--as-needed", "-latomic"});
}

}  // namespace grader
