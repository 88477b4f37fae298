#include "tools/sweep/runs.hpp"

#include <csignal>
#include <nlohmann/json.hpp>

#include "grader/progress.hpp"
#include "grader/report/failure_text.hpp"
#include "grader/text.hpp"
#include "todo.hpp"

namespace sweep {
namespace {

using Json = nlohmann::json;

constexpr unsigned kBenchmarkSeconds = 150;

// "waiting/workers:4/real_time" belongs to the family "waiting".
std::string family_of(const std::string& name) {
  Strings kept;
  std::istringstream parts(name);
  for (std::string part; std::getline(parts, part, '/');) {
    const bool is_argument =
        contains(part, ":") || part.find_first_not_of("0123456789") == std::string::npos;
    if (!is_argument && part != "real_time" && part != "manual_time") kept.push_back(part);
  }
  return join(kept, "/");
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

// Repetitions of one benchmark become one run, of each counter's median.
Runs parse_runs(std::string json) {
  if (trim(json).empty()) throw Error("No benchmark ran. Is one registered, and not filtered out?");
  // Google Benchmark writes these, although JSON has no such numbers.
  for (const char* odd : {": NaN", ": -NaN", ": Infinity", ": -Infinity"}) {
    json = replace_all(json, odd, ": null");
  }
  const Json document = Json::parse(json, nullptr, false);
  if (!document.contains("benchmarks")) throw Error("The benchmark's results cannot be read.");
  Strings names;
  std::map<std::string, std::map<std::string, std::vector<double>>> samples;
  for (const Json& entry : document["benchmarks"]) {
    const std::string name = entry.value("run_name", "");
    if (entry.contains("error_message")) {
      throw Error("The benchmark {} failed: {}", name, entry.value("error_message", ""));
    }
    if (entry.value("run_type", "") != "iteration") continue;
    if (!samples.contains(name)) names.push_back(name);
    auto& counters = samples[name];
    for (const auto& field : entry.items()) {
      if (field.value().is_number()) counters[field.key()].push_back(field.value().get<double>());
    }
  }
  if (names.empty()) throw Error("No benchmark reported a run of its own.");
  Runs runs;
  for (const std::string& name : names) {
    runs.push_back({family_of(name), {}});
    for (const auto& [counter, values] : samples[name]) {
      runs.back().counters[counter] = median(values);
    }
  }
  return runs;
}

}  // namespace

double Run::counter(const std::string& name) const {
  const auto found = counters.find(name);
  if (found == counters.end()) {
    throw Error("The benchmark {} does not set state.counters[\"{}\"] to a finite number.", family,
                name);
  }
  if (found->second < 0) throw Error("The benchmark {} has a negative \"{}\".", family, name);
  return found->second;
}

Runs run_benchmarks(tools::Session& session, const fs::path& file, const Submission& submission,
                    const Strings& arguments) {
  const auto program = build_program(session.workshop, file, submission, Profile::plain_program,
                                     DebugInfo::lines, {.link = {"-lbenchmark"}});
  if (program->failure)
    throw Error("{}", failure_text(*program->failure, Palette::plain(), Length::brief));

  show_progress("Measuring with " + file.filename().string());
  const fs::path results = program->scratch / "results.json";
  const Completed completed = session.runner.run(
      {.arguments = Strings{program->path()} + arguments +
                    Strings{"--benchmark_out_format=json", "--benchmark_out=" + results.string()},
       .wall_seconds = kBenchmarkSeconds,
       .workspace = program->scratch.path()});
  if (completed.status == workerpool::kTodoExitStatus) {
    throw Error("{}", lines_of(trim(completed.output)).back());
  }
  if (completed.status == 128 + SIGALRM) {
    throw Error(
        "{} was stopped after {} seconds: something hangs. Do your checks pass? Does a thread read "
        "the results while another submits?",
        file.string(), kBenchmarkSeconds);
  }
  if (!completed.ok()) {
    throw Error("{}\n{} ended with status {}.", completed.output, file.string(), completed.status);
  }
  return parse_runs(fs::exists(results) ? read_file(results) : "");
}

}  // namespace sweep
