// `make bench-stage7`. Its figures vary, so these tests look only at what does not.
#include "tools/selftest/fixture.hpp"

namespace selftest {
namespace {

constexpr const char* kPage = "build/sweep.html";

// A benchmark that measures nothing, and sets its counters from its argument.
constexpr const char* kScripted = R"(
#include <benchmark/benchmark.h>
void scripted(benchmark::State& state) {
  static int repetition = 0;
  for (auto iteration : state) continue;
  state.counters = {{"workers", state.range(0)}, {"capacity", 16}, {"p50_ms", 0}, {"p99_ms", 5},
                    {"throughput", (repetition++ % 3 == 0 ? 9000 : 500) * state.range(0)},
                    {"in_pool_ms", 36}, {"megabytes", 0}};
}
BENCHMARK(scripted)->Name("<b>mine")->Arg(1)->Arg(2)->Iterations(1)->Repetitions(3);
BENCHMARK_MAIN();
)";

Completed sweep(const std::string& source, const std::string& name = "stage7/pool_bench.cpp") {
  const Attempt attempt;
  write_file(attempt.folder() / name, source);
  return make({"bench-stage7", attempt.from()});
}

TEST(Sweep, TabulatesAndPlotsTheMedians) {
  const Completed run = sweep(kScripted, "Stage7/Pool_Bench.cpp");
  ASSERT_TRUE(run.ok()) << run.output;
  EXPECT_CONTAINS(run.output, "No FastChannel to time yet");
  const std::string page = read_text(kPage);
  // By Little's law, 1000 jobs a second that stay for 36 ms are 36 jobs.
  EXPECT_CONTAINS(page, "<td>2<td>16<td>1000<td>0.00<td>5.00<td>36.0<td>0.00<td>36.0<td>19\n");
  EXPECT_CONTAINS(page, "<polyline points='62.0,100.0 322.0,12.0 '/>");
  EXPECT_CONTAINS(page, "<h2>&lt;b>mine</h2>");
  EXPECT_LACKS(page, "nan");
}

TEST(Sweep, NamesAMissingCounterAndLeavesNoOldPage) {
  write_file(kPage, "old");
  const Completed run = sweep(replace_all(kScripted, "p99_ms", "p99"));
  EXPECT_FALSE(run.ok());
  EXPECT_CONTAINS(run.output, "does not set state.counters[\"p99_ms\"]");
  EXPECT_FALSE(fs::exists(kPage));
}

TEST(Sweep, SaysWhatTheStarterLacks) {
  const Completed run = sweep(read_text("tests/starters/stage7/pool_bench.cpp"));
  EXPECT_FALSE(run.ok());
  EXPECT_CONTAINS(run.output, "Not written yet: sweep");
}

TEST(Sweep, RunsTheSolutionAndRacesItsChannels) {
  NEEDS_SOLUTIONS();
  const Completed run =
      make({"bench-stage7", "FROM=solutions", "ARGS=--benchmark_filter=workers:8/capacity:16/"});
  ASSERT_TRUE(run.ok()) << run.output;
  EXPECT_CONTAINS(run.output, "sweep/waiting\n");
  EXPECT_CONTAINS(run.output, "sweep/cpu_bound\n");
  EXPECT_CONTAINS(run.output, "speed-up");
}

}  // namespace
}  // namespace selftest
