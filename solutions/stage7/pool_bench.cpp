// Stage 7: a Google Benchmark that sweeps the workers and the capacity of a pool.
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

using namespace std::chrono_literals;
using namespace workerpool;

constexpr std::size_t kJobs = 400;
constexpr auto kInterval = 400us;  // 2,500 jobs a second are offered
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

Timing run_on_pool(const Load& load, std::size_t workers, std::size_t capacity) {
  Channel<Job<Request>> jobs(capacity);
  Supervisor<Request, bool> pool(workers, jobs, [](const Request& request, std::stop_token) {
    request.task();
    return true;
  });
  // Unread results would stall the workers.
  const std::jthread reader([&](std::stop_token stop) {
    while (pool.results().receive(stop)) continue;
  });
  return run_load(load, [&](std::function<void()> task) { jobs.send({0, {std::move(task)}}); });
}

void sweep(benchmark::State& state, void (*job)()) {
  const double megabytes_before = resident_megabytes();
  double megabytes_midway = 0;
  const auto work = [&](std::size_t number) {
    job();
    // By now the queue has filled, and it has not yet begun to drain.
    if (number == kJobs / 2) megabytes_midway = resident_megabytes();
  };

  Timing report;
  for ([[maybe_unused]] auto iteration : state) {
    report = run_on_pool({kJobs, kInterval, work}, state.range(0), state.range(1));
  }

  const auto total_in_pool = std::reduce(report.times_in_pool.begin(), report.times_in_pool.end());
  state.counters["workers"] = static_cast<double>(state.range(0));
  state.counters["capacity"] = static_cast<double>(state.range(1));
  state.counters["throughput"] = report.throughput;
  state.counters["p50_ms"] = milliseconds(percentile(report.latencies, 50));
  state.counters["p99_ms"] = milliseconds(percentile(report.latencies, 99));
  state.counters["in_pool_ms"] = milliseconds(total_in_pool) / kJobs;
  state.counters["megabytes"] = std::max(0.0, megabytes_midway - megabytes_before);
}

void over_the_grid(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgNames({"workers", "capacity"})
      ->ArgsProduct({{1, 2, 4, 8, 16, 32}, {0, 16, 128}})
      ->Iterations(1)  // one load is hundreds of samples already
      ->UseRealTime();
}

BENCHMARK_CAPTURE(sweep, waiting, waiting)->Apply(over_the_grid);
BENCHMARK_CAPTURE(sweep, cpu_bound, cpu_bound)->Apply(over_the_grid);

BENCHMARK_MAIN();
