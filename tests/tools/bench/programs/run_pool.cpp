// A batch of 1 us jobs, through run_pool and through oneTBB. It takes Google Benchmark's options.
#define NDEBUG

#include "run_pool.hpp"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <numeric>

#include "work.hpp"

namespace {

using Numbers = std::vector<std::uint64_t>;

constexpr std::size_t kJobs = 50'000;
const std::uint64_t rounds = bench::rounds_per_microsecond();

// Times `process_all`, which maps inputs to outputs, and checks every output.
template <class ProcessAll>
void measure(benchmark::State& state, ProcessAll process_all) {
  Numbers inputs(kJobs);
  std::iota(inputs.begin(), inputs.end(), 1);
  Numbers expected;
  for (const std::uint64_t input : inputs) expected.push_back(input * input);
  for ([[maybe_unused]] auto iteration : state) {
    if (process_all(inputs) == expected) continue;
    state.SkipWithError("The outputs are wrong.");
    break;
  }
  state.SetItemsProcessed(state.iterations() * kJobs);
}

void run_pool(benchmark::State& state) {
  measure(state, [&](const Numbers& inputs) {
    return workerpool::run_pool(inputs, state.range(), [](std::uint64_t input, std::stop_token) {
      return bench::work(input, rounds);
    });
  });
}

void parallel_for(benchmark::State& state) {
  // oneTBB uses no more threads than there are cores, and warns if it is asked to.
  tbb::task_arena arena(std::min<int>(state.range(), tbb::this_task_arena::max_concurrency()));
  measure(state, [&](const Numbers& inputs) {
    Numbers outputs(inputs.size());
    const auto process = [&](std::size_t i) { outputs[i] = bench::work(inputs[i], rounds); };
    arena.execute([&] { tbb::parallel_for(std::size_t{0}, inputs.size(), process); });
    return outputs;
  });
}

BENCHMARK(run_pool)->Arg(2)->Arg(8)->Iterations(3)->UseRealTime();
BENCHMARK(parallel_for)->Arg(2)->Arg(8)->Iterations(3)->UseRealTime();

}  // namespace

BENCHMARK_MAIN();
