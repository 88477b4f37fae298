// `make start` and `make doctor`.
#include "grader/doctor.hpp"
#include "grader/report/json.hpp"
#include "grader/text.hpp"
#include "tools/check/commands.hpp"
#include "tools/shared/course_map.hpp"

namespace tools {

using namespace grader;

namespace {

void write_compilation_database(Session& session) {
  const Toolchain& toolchain = session.workshop.toolchain();
  std::map<fs::path, Strings> commands;
  const auto add = [&](const std::vector<fs::path>& files, const std::string& exercises) {
    Strings command = Strings{toolchain.compiler()} +
                      toolchain.compile_flags(Profile::sanitized_program) + Strings{"-Itests"};
    for (const Stage& stage : session.course.stages) {
      command.push_back(fmt::format("-I{}/stage{}", exercises, stage.number));
    }
    for (const fs::path& file : files) {
      commands[file] =
          command + Strings{file.extension() == ".hpp" ? "-xc++-header" : "-xc++", file};
    }
  };
  add(files_under("exercises", "pp"), "exercises");
  add(files_under("solutions", "pp"), "solutions");
  add(files_under("lessons", ".cpp"), "exercises");
  add(files_under("tests", ".cpp"), "exercises");
  // clangd and most editors look for it in build/.
  write_file("build/compile_commands.json", compilation_database(commands));
}

}  // namespace

int doctor(Session& session) {
  const Palette palette = Palette::for_standard_output();
  for (const Finding& finding : examine_machine(session.workshop)) {
    const bool fine = finding.remedy.empty();
    print(fmt::format("{}  {}\n", fine ? palette.green("ok  ") : palette.red("FAIL"),
                      finding.subject));
    if (fine) continue;
    print(wrap(finding.remedy, 6));
    return kFailed;
  }
  print("This machine is ready.\n");
  return kPassed;
}

int start(Session& session) {
  write_compilation_database(session);
  require_healthy_machine(session.workshop);
  CourseMap map(session);
  print(Palette::for_standard_output().bold("Worker pools in C++20") + "\n\n");
  const Task* next = map.next();
  print(map.map_text(next, [](const Stage&) { return false; }) + '\n' + map.next_text(next));
  if (next != nullptr) {
    print(fmt::format("\nTo have it checked whenever you save:  make watch{}\n",
                      session.report_context().variables));
  }
  return kPassed;
}

}  // namespace tools
