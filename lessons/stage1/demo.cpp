// Stage 1: what a thread for each job costs, what a pool saves, and what it leaves unsolved.
#include <chrono>
#include <cstdio>
#include <thread>
#include <vector>

#include "measure.hpp"
#include "naive_pool.hpp"

using namespace std::chrono_literals;
using namespace workerpool;

constexpr int kTinyJobs = 10'000;
constexpr int kBurst = 400;

void tiny_job() {}
void slow_job(std::chrono::milliseconds length) { std::this_thread::sleep_for(length); }

void print_cost(const Stopwatch& watch) {
  std::printf("  %d empty jobs:  %.1f microseconds each\n", kTinyJobs,
              watch.milliseconds() * 1000 / kTinyJobs);
}

void print_burst() { std::printf("  a burst of %d:    %d live threads\n", kBurst, live_threads()); }

void a_thread_for_each_job() {
  std::puts("PROBLEM: a thread for each job");
  const Stopwatch watch;
  for (int i = 0; i < kTinyJobs; ++i) std::thread(tiny_job).join();
  print_cost(watch);

  std::vector<std::jthread> threads;
  for (int i = 0; i < kBurst; ++i) threads.emplace_back(slow_job, 500ms);
  print_burst();
}

void a_pool() {
  std::puts("\nCURE: a pool of 4 threads");
  const Stopwatch watch;
  {
    NaivePool pool(4);
    for (int i = 0; i < kTinyJobs; ++i) pool.submit(tiny_job);
  }
  print_cost(watch);

  NaivePool pool(4);
  for (int i = 0; i < kBurst; ++i) pool.submit([] { slow_job(5ms); });
  print_burst();
}

void a_backlog() {
  std::puts("\nSTILL WRONG: jobs of 1 MB that arrive faster than they are done");
  NaivePool pool(4);
  for (int submitted = 1; submitted <= 150; ++submitted) {
    pool.submit([data = std::vector<char>(1'000'000, 'x')] { slow_job(30ms); });
    if (submitted % 50 == 0) {
      std::printf("  %3d submitted:  %3.0f MB in use\n", submitted, resident_megabytes());
    }
  }
}

int main() {
  const int before = live_threads();
  a_thread_for_each_job();
  a_pool();
  a_backlog();
  return compare_threads_with(before);
}
