// run_pool against oneTBB's parallel_for. Google Benchmark interleaves the two and finds medians.
#include <nlohmann/json.hpp>

#include "tools/bench/parts.hpp"

namespace bench {

using namespace grader;

void run_pool(Lab& lab, Report& report) {
  const Scratch scratch;
  const fs::path file = scratch / "figures.json";
  lab.run(Program::run_pool,
          {"--benchmark_repetitions=15", "--benchmark_enable_random_interleaving=true",
           "--benchmark_out=" + file.string()});
  std::map<std::string, double> nanoseconds;
  const nlohmann::json figures = nlohmann::json::parse(read_file(file));
  for (const nlohmann::json& entry : figures.at("benchmarks")) {
    if (entry.contains("error_message")) {
      throw Error("{}: {}", std::string(entry.at("name")), std::string(entry.at("error_message")));
    }
    if (entry.value("aggregate_name", "") != "median") continue;
    const std::string name = entry.at("name");
    nanoseconds[name.substr(0, name.find("/iterations"))] =
        1e9 / entry.at("items_per_second").get<double>();
  }

  Report::table("run_pool on 1 us jobs",
                "Nanoseconds a job. Target: at most 1.15x the time of oneTBB's parallel_for.",
                {"limit", "run_pool", "parallel_for", "ratio", "target"});
  for (const std::string limit : {"2", "8"}) {
    const double ours = nanoseconds.at("run_pool/" + limit);
    const double theirs = nanoseconds.at("parallel_for/" + limit);
    Report::row({limit, fmt::format("{:.0f}", ours), fmt::format("{:.0f}", theirs),
                 fmt::format("{:.2f}x", ours / theirs), report.verdict(ours <= 1.15 * theirs)});
  }
}

}  // namespace bench
