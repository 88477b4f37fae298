// `make start` and `make doctor`.
#include "grader/doctor.hpp"
#include "grader/report/json.hpp"
#include "grader/text.hpp"
#include "tools/check/commands.hpp"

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

std::string next_step_text(const StageResult& result, const Course& course) {
  const Test& test = *result.first_failure()->test;
  const Stage& stage = *result.stage;
  return fmt::format(
      "Next: stage {0}, step {1}: {2}\n"
      "  Read   {3}\n"
      "  Edit   {4}\n"
      "  Check  make check-stage{0}\n",
      stage.number, test.step + 1, stage.steps[test.step].title, stage.lesson().string(),
      course.exercise(test.exercise).in("exercises").string());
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
  const Submission submission = session.submission();
  const Palette palette = Palette::for_standard_output();
  print(palette.bold("Worker pools in C++20") + "\n\n");
  std::string next;
  for (const Stage& stage : session.course.stages) {
    const StageResult result = session.checker.check(session.course.select(stage, ""), submission,
                                                     session.check_options());
    const bool done = result.first_failure() == nullptr;
    const std::string state = done           ? palette.green("done")
                              : next.empty() ? palette.yellow("you are here")
                                             : "to do";
    print(fmt::format("  Stage {}  {:28} {:>3}/{:<3}  {}\n", stage.number, stage.title,
                      result.score(), result.max_score(), state));
    if (!done && next.empty()) next = next_step_text(result, session.course);
  }
  print('\n' + (next.empty() ? "Every stage passes. You have finished the course.\n" : next));
  return kPassed;
}

}  // namespace tools
