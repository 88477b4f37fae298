// From saving an exercise to its verdict, against building and running an ordinary test file.
#include "grader/text.hpp"
#include "tools/bench/parts.hpp"

namespace bench {
namespace {

using namespace grader;

constexpr std::size_t kTurns = 3;

double seconds_of(const Lab& lab, const Strings& command) {
  const auto start = std::chrono::steady_clock::now();
  lab.run(command);
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void compare(const Lab& lab, Report& report, const Exercise& exercise) {
  const std::string& compiler = lab.session.options.compiler;
  const Scratch scratch;
  const fs::path copy = scratch / "work";
  Strings build{compiler,   "-std=c++20",     "-O1", "-g", "-fsanitize=thread",
                "-pthread", "-Ilessons/given"};
  const fs::path source = fmt::format("tests/stress/ordinary_{}.cpp", exercise.name);
  for (const Part& part : lab.session.showcase().parts_used_by(read_text(source))) {
    write_file(part.exercise->in(copy), part.text);
    build.push_back("-I" + part.exercise->in(copy).parent_path().string());
  }
  const std::string program = scratch / "ordinary";
  build = build + Strings{source, "-lgtest_main", "-lgtest", "-o", program};
  const Strings check{"make", fmt::format("check-stage{}", exercise.stage), "ONLY=" + exercise.name,
                      "FROM=" + copy.string(), "CXX=" + compiler};

  const auto after_saving = [&] {
    write_file(exercise.in(copy), read_file(exercise.in(copy)) + "// Saved again.\n");
    return seconds_of(lab, check + Strings{"FRESH=1"});
  };
  const auto ordinary = [&] { return seconds_of(lab, build) + seconds_of(lab, {program}); };
  const auto unchanged = [&] { return seconds_of(lab, check + Strings{"FRESH=0"}); };

  // Builds what a student builds only once, and leaves a verdict to remember.
  unchanged();
  const double rerun = interleaved_medians({unchanged}, kTurns).front();
  const std::vector<double> time = interleaved_medians({after_saving, ordinary}, kTurns);
  Report::row({exercise.name, fmt::format("{:.2f}", time[0]), fmt::format("{:.2f}", time[1]),
               fmt::format("{:.2f}x", time[0] / time[1]), report.verdict(2 * time[0] <= time[1]),
               fmt::format("{:.2f}", rerun), report.verdict(rerun <= 0.2)});
}

}  // namespace

void students_loop(Lab& lab, Report& report) {
  Report::table("The student's loop",
                "Seconds. Targets: a passing verdict in at most half the time of an ordinary build "
                "and run, and an unchanged rerun in at most 0.2.",
                {"exercise", "verdict", "ordinary", "ratio", "target", "rerun", "target"});
  for (const char* name : {"naive_pool", "channel", "pool"}) {
    compare(lab, report, lab.session.course.exercise(name));
  }
}

}  // namespace bench
