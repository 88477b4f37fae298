// Builds a whole program, for running or for exploring.
#include "grader/build/assembly.hpp"
#include "grader/build/uncontrolled_calls.hpp"
#include "grader/progress.hpp"
#include "grader/text.hpp"

namespace grader {
namespace {

constexpr std::uintmax_t kLargestProgram = std::uintmax_t{16} << 20;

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

std::unique_ptr<Executable> build_program(Workshop& workshop, const fs::path& file,
                                          const Submission& submission, Profile profile,
                                          DebugInfo debug_info, const LibraryFlags& libraries) {
  if (!fs::is_regular_file(file)) throw Error("There is no file {}.", file.string());
  if (fs::file_size(file) > kLargestProgram) throw Error("{} is larger than 16 MB.", file.string());
  const std::string text = read_text(file);
  const std::string path = file.lexically_normal();
  const bool is_c = file.extension() == ".c";

  Assembly assembly(workshop, profile, submission.parts_used_by(text));
  Executable& executable = assembly.executable();
  const fs::path copy = assembly.add_file(is_c ? "source.c" : "source.cpp", path, text);
  show_progress("Compiling " + printable(file.filename().string()));
  // Searched last, so that a header beside the program never hides an exercise.
  const Strings flags = lenient_flags(is_c) + libraries.compile +
                        Strings{"-idirafter", fs::absolute(file).parent_path()};
  assembly.compile(copy, flags, debug_info);
  // GCC only warns of a main with odd parameters. Freestanding, clang takes it for any function.
  if (is_c && executable.failure && contains(executable.failure->message, "parameter of 'main'")) {
    executable.failure.reset();
    assembly.compile(copy, flags + Strings{"-ffreestanding"}, debug_info);
  }
  if (profile != Profile::explored_program) {
    return assembly.link(program_sources(profile), libraries.link);
  }
  const Strings symbols = undefined_symbols(workshop.runner(), assembly.object());
  if (!executable.failure) executable.failure = find_uncontrolled_call(symbols);
  assembly.defer_constructors(renames_for_explorer(symbols));
  return assembly.link(program_sources(profile),
                       {"-l:libboost_context.a", "-Wl,-T,tests/explorer/program/globals.ld",
                        "-Wl,--as-needed", "-latomic"});
}

}  // namespace grader
