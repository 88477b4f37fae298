#include "grader/text.hpp"
#include "tools/bench/parts.hpp"
#include "tools/shared/command_line.hpp"

namespace {

using namespace bench;
using namespace grader;
using namespace tools;

struct BenchPart {
  const char* name;
  void (*measure)(Lab&, Report&);
};

constexpr std::array kParts = {BenchPart{"tiny", tiny_jobs},    BenchPart{"handoff", hand_off},
                               BenchPart{"offpath", off_path},  BenchPart{"idle", idling},
                               BenchPart{"run_pool", run_pool}, BenchPart{"loop", students_loop}};

int measure(Session& session) {
  Strings names;
  std::vector<BenchPart> chosen;
  for (const BenchPart& part : kParts) {
    names.emplace_back(part.name);
    if (session.options.only.empty() || session.options.only == part.name) chosen.push_back(part);
  }
  if (chosen.empty()) {
    throw Error("ONLY={} is no part of the benchmark. The parts are: {}", session.options.only,
                join(names, ", "));
  }
  Lab lab(session);
  Report report;
  print(lab.describe() + "\n");
  for (const BenchPart& part : chosen) part.measure(lab, report);
  print(report.summary());
  return report.all_hold() ? kPassed : kFailed;
}

int stress(const Options& chosen, std::uint32_t seconds) {
  if (seconds == 0) throw Error("DURATION is a number of seconds, at least 1.");
  Options options = chosen;
  options.arguments = fmt::format("{} {}", std::uint64_t{seconds} * 1000, options.seed);
  Session session(options);
  for (const Profile profile : {Profile::plain_program, Profile::sanitized_program}) {
    print(profile == Profile::plain_program ? "Optimised:\n" : "Under ThreadSanitizer:\n");
    const auto executable = build_program(session.workshop, "tests/stress/fast_channel_stress.cpp",
                                          session.showcase(), profile);
    if (run_on_terminal(session, *executable, seconds + 60) != 0) return kFailed;
  }
  return kPassed;
}

}  // namespace

int main(int argc, char** argv) {
  std::uint32_t seconds = 60;
  return run_tool(argc, argv,
                  {{"bench", measure},
                   {"stress", [&](Session& session) { return stress(session.options, seconds); }}},
                  {{"DURATION", &seconds}});
}
