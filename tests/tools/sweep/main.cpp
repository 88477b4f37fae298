// `make bench-stage7`: the student's sweep of their pool, and a race between their two channels.
#include "grader/text.hpp"
#include "tools/shared/command_line.hpp"
#include "tools/sweep/page.hpp"
#include "tools/sweep/table.hpp"

namespace sweep {
namespace {

using tools::print;
using tools::Session;

constexpr const char* kPage = "build/sweep.html";
constexpr const char* kBenchmark = "pool_bench.cpp";
constexpr const char* kRace = "tests/tools/sweep/programs/channel_race.cpp";

// Whatever its letter case, as for the graded files.
fs::path find_benchmark(const fs::path& folder) {
  const fs::path exact = folder / "stage7" / kBenchmark;
  if (fs::exists(exact)) return exact;
  for (const fs::path& file : files_under(folder, "")) {
    const fs::path name = file.lexically_relative(folder);
    if (canonical_name(name.parent_path()) == "stage7" &&
        canonical_name(name.filename()) == canonical_name(kBenchmark)) {
      return file;
    }
  }
  throw Error("{} is missing.", exact.string());
}

void tell_what_is_borrowed(const Submission& submission, const fs::path& program) {
  for (const Part& part : submission.parts_used_by(read_text(program))) {
    if (part.state == Part::State::unreadable) throw Error("{}", part.text);
    if (part.state == Part::State::borrowed) print(fmt::format("Borrowed: {}\n", part.path));
  }
}

std::vector<Runs> by_family(const Runs& runs) {
  std::vector<Runs> families;
  for (const Run& run : runs) {
    auto family = std::find_if(families.begin(), families.end(),
                               [&](const Runs& other) { return other[0].family == run.family; });
    if (family == families.end()) family = families.emplace(family);
    family->push_back(run);
  }
  return families;
}

void sweep_the_pool(Session& session) {
  const Submission submission = session.submission();
  const fs::path file =
      find_benchmark(session.options.from.empty() ? "exercises" : session.options.from);
  tell_what_is_borrowed(submission, file);
  fs::remove(kPage);  // an earlier page must not pass for this run's
  const std::vector<Runs> families =
      by_family(run_benchmarks(session, file, submission, tools::arguments_of(session.options)));
  for (const Runs& family : families) print(table_text(sweep_table(family)));
  write_file(kPage, page_html(families));
  print(fmt::format("The plots are in {}\n\n", kPage));
}

// The challenge is optional, so not having begun it is an error only if it was asked for.
void race_the_channels(Session& session, bool asked_for) {
  const Submission submission = session.submission();
  const Exercise& exercise = session.course.exercise("fast_channel");
  const Part own = submission.parts_for(exercise).front();
  if (own.state == Part::State::missing || own.state == Part::State::untouched) {
    const std::string text = fmt::format("No FastChannel to time yet: write it in {}", own.path);
    if (asked_for) throw Error("{}", text);
    return print(printable(text) + "\n");
  }
  tell_what_is_borrowed(submission, kRace);
  const Runs runs = run_benchmarks(session, kRace, submission, {});
  Runs reference;
  if (fs::exists(exercise.in("solutions")) && read_text(exercise.in("solutions")) != own.text) {
    reference = run_benchmarks(session, kRace, {session.course, "solutions", Borrowing::if_needed},
                               {"--fast-only"});
  }
  print(table_text(race_table(runs, reference)));
}

int bench(Session& session) {
  const std::string only = fs::path(session.options.only).stem();
  if (!only.empty() && only != "pool_bench" && only != "fast_channel") {
    throw Error("ONLY={} is nothing to measure. Choose pool_bench or fast_channel.",
                session.options.only);
  }
  if (only != "fast_channel") sweep_the_pool(session);
  if (only != "pool_bench") race_the_channels(session, !only.empty());
  return tools::kPassed;
}

}  // namespace
}  // namespace sweep

int main(int argc, char** argv) { return tools::run_tool(argc, argv, {{"bench", sweep::bench}}); }
