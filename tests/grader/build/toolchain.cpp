#include "grader/build/toolchain.hpp"

#include "grader/build/runner.hpp"
#include "grader/text.hpp"

namespace grader {
namespace {

std::string stamp(const fs::path& path) {
  std::error_code missing;
  return path.string() +
         std::to_string(fs::last_write_time(path, missing).time_since_epoch().count());
}

}  // namespace

Toolchain::Toolchain(const std::string& compiler) {
  const std::optional<fs::path> found = find_program({compiler});
  if (!found) throw Error("The compiler {} is not installed. Run: make start", compiler);
  compiler_ = *found;
  real_compiler_ = fs::canonical(*found);

  // A precompiled header holds absolute paths, so it does not survive a move.
  std::set<std::string> facts{fs::current_path(), stamp(real_compiler_),
                              stamp("/usr/include/gtest/gtest.h")};
  std::error_code elsewhere;
  for (const auto& library : fs::directory_iterator("/usr/include/c++", elsewhere)) {
    facts.insert(stamp(library.path() / "stop_token"));
  }
  identity_ = fingerprint(join({facts.begin(), facts.end()}, "\n"));
}

Strings Toolchain::compile_flags(Profile profile) const {
  // libstdc++ 12's own semaphore loses wake-ups (GCC bug 104928); the POSIX one does not.
  const Strings common{"-std=gnu++20", "-pthread", "-Ilessons/given",
                       "-D_GLIBCXX_USE_POSIX_SEMAPHORE", "-fdebug-compilation-dir=."};
  const Strings explored{"-fsanitize=thread", "-femulated-tls", "-gline-tables-only"};
  // Unoptimised code compiles fastest, and keeps every access and line that the student wrote.
  const Strings checked{"-O0", "-D_GLIBCXX_ASSERTIONS", "-w"};
  switch (profile) {
    case Profile::unobserved:
      // No builtins, or loops would become calls of memcpy, which TSan intercepts.
      return common + Strings{"-Itests", "-O2", "-fno-builtin", "-gline-tables-only"};
    case Profile::tests: return common + explored + Strings{"-Itests", "-O1"};
    case Profile::exercise:
      return common + explored + checked + Strings{"-Itests", "-ftrivial-auto-var-init=pattern"};
    case Profile::explored_program:
      // Thread functions often lack their `return`; that is not the bug being looked for.
      return common + explored + checked +
             Strings{"-fexceptions", "-fno-strict-return", "-mllvm",
                     "-tsan-instrument-read-before-write"};
    case Profile::sanitized_program:
      return common + Strings{"-fsanitize=thread", "-O1", "-g", "-Wall", "-Wextra"};
    case Profile::plain_program: return common + Strings{"-O2"};
  }
  return common;
}

Strings Toolchain::link_flags(Profile profile) const {
  const Strings common{"-pthread", "--ld-path=" + linker()};
  if (profile == Profile::plain_program) return common;
  // Static, so that --wrap also reaches the calls inside libstdc++. The rest makes linking quick.
  return common + Strings{"-fsanitize=thread", "-static-libstdc++", "-pie",
                          "-Wl,--build-id=none,-O0,--threads=1"};
}

std::optional<fs::path> Toolchain::prelude(Profile profile) {
  if (profile == Profile::tests) return "tests/support/testing.hpp";
  if (profile == Profile::exercise) return "tests/support/standard_headers.hpp";
  return std::nullopt;
}

std::string Toolchain::companion(const std::string& name, std::string_view package) const {
  if (const auto found = find_program({real_compiler_.parent_path() / name, name})) return *found;
  throw Error("{} is missing. It comes with the package {}; `make start` installs it.", name,
              package);
}

}  // namespace grader
