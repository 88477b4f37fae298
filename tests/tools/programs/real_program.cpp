#include "tools/programs/real_program.hpp"

#include <unistd.h>

#include <cstring>

#include "grader/progress.hpp"
#include "grader/text.hpp"

namespace tools {

using namespace grader;

namespace {

// Not sanitized: that would put a static libstdc++ beside the shared one which a library loads, and
// TSan cannot see the synchronisation inside a library that was built without it.
constexpr Profile kProfile = Profile::plain_program;

Strings ask_pkg_config(Runner& runner, const std::string& question, const Strings& libraries) {
  const Completed answer = runner.run({Strings{"pkg-config", question} + libraries});
  if (!answer.ok()) {
    throw Error("pkg-config cannot find {}. Install pkg-config and these, with their headers.\n{}",
                join(libraries, " and "), answer.output);
  }
  return arguments_of({.arguments = answer.output});
}

// Changes with anything that goes into the program.
std::string key_of(Session& session, const RealProgram& program, const Parts& parts) {
  Strings facts = ask_pkg_config(session.runner, "--modversion", program.libraries);
  for (const fs::path& file : files_under(program.folder, "pp")) {
    facts.push_back(session.workshop.key_of({file, kProfile}));
  }
  for (const fs::path& file : files_in("lessons/given", ".hpp")) facts.push_back(read_file(file));
  for (const Part& part : parts) facts = facts + Strings{part.path, part.text};
  return fingerprint(join(facts, "\n"));
}

std::optional<Failure> build(Session& session, const RealProgram& program,
                             const Submission& submission, const fs::path& output) {
  // Debian's cpp-httplib has classes whose layout depends on the macros that it was compiled with.
  const LibraryFlags flags{.compile = ask_pkg_config(session.runner, "--cflags", program.libraries),
                           .link = ask_pkg_config(session.runner, "--libs", program.libraries)};
  const auto executable = build_program(session.workshop, program.folder / "main.cpp", submission,
                                        kProfile, DebugInfo::lines, flags);
  clear_progress();
  if (executable->failure) return executable->failure;
  fs::create_directories(output.parent_path());
  fs::rename(executable->path(), output);
  return std::nullopt;
}

}  // namespace

int become(Session& session, const RealProgram& program, const Strings& arguments) {
  const Submission submission = session.showcase();
  const Parts parts = submission.parts_used_by(read_text(program.folder / "main.cpp"));
  name_parts(parts);
  const fs::path path = session.workshop.folder() / "real-programs" /
                        key_of(session, program, parts) / program.folder.filename();
  if (!fs::exists(path)) {
    if (const std::optional<Failure> failure = build(session, program, submission, path)) {
      fmt::print(stderr, "{}",
                 failure_text(*failure, Palette::for_standard_output(), Length::brief));
      return kFailed;
    }
  }
  Strings words = Strings{path} + arguments;
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  execv(path.c_str(), pointers.data());
  throw Error("Cannot start {}: {}.", path.string(), std::strerror(errno));
}

}  // namespace tools
