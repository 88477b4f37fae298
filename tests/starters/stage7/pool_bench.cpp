// Stage 7: a Google Benchmark that sweeps the workers and the capacity of your pool.
//
// Lesson: lessons/stage7/README.md, "Your own sweep"
// Run:    make bench-stage7 ONLY=pool_bench
//
// This file is not graded. The table and the plots need these counters from every benchmark:
//
//   workers, capacity   what was set
//   throughput          jobs a second
//   p50_ms, p99_ms      percentiles of the latencies
//   in_pool_ms          the mean of the times in the pool
//   megabytes           how far resident_megabytes() had grown when half the jobs had run; 0 or
//   more
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <ctime>
#include <functional>
#include <numeric>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "channel.hpp"
#include "load.hpp"
#include "measure.hpp"
#include "supervisor.hpp"
#include "todo.hpp"

using namespace std::chrono_literals;
using namespace workerpool;

[[maybe_unused]] constexpr std::size_t kJobs = 400;
[[maybe_unused]] constexpr auto kInterval = 400us;  // 2,500 jobs a second are offered
constexpr auto kJobTime = 2ms;
constexpr std::size_t kRequestBytes = 64'000;

void waiting() { std::this_thread::sleep_for(kJobTime); }

// By the thread's own CPU clock, which stands still while the thread waits for a core.
void cpu_bound() {
  const auto cpu_time = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  };
  const auto end = cpu_time() + kJobTime;
  while (cpu_time() < end) continue;
}

// What waits in the queue. The body stands for the data that a real request carries.
struct Request {
  std::function<void()> task;
  std::vector<char> body = std::vector<char>(kRequestBytes, 'x');
};

double milliseconds(std::chrono::nanoseconds time) { return time / 1.0ms; }

Timing run_on_pool([[maybe_unused]] const Load& load, [[maybe_unused]] std::size_t workers,
                   [[maybe_unused]] std::size_t capacity) {
  // TODO: Start a Supervisor on a channel of Requests, and call run_load with a submit that sends
  // one. Who reads the results, and what ends that reader?
  todo("run_on_pool");
}

void sweep([[maybe_unused]] benchmark::State& state, [[maybe_unused]] void (*job)()) {
  // TODO: In the benchmark's loop, run kJobs of `job` on a pool of state.range(0) workers and
  // capacity state.range(1). After the loop, set the counters.
  todo("sweep");
}

// TODO: Sweep 1 to 32 workers at capacities 0, 16 and 128. Then do the same for cpu_bound.
BENCHMARK_CAPTURE(sweep, waiting, waiting)
    ->ArgNames({"workers", "capacity"})
    ->ArgsProduct({{1}, {0}})
    ->Iterations(1)
    ->UseRealTime();

BENCHMARK_MAIN();
