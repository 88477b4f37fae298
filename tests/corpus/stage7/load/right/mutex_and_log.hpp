// Style: one mutex and one condition variable guard a log of finishes. It sorts, and it sleeps for
// the time that is left.
#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

namespace workerpool {

struct Load {
  std::size_t jobs;
  std::chrono::nanoseconds interval;          // between one job's due time and the next one's
  std::function<void(std::size_t job)> work;  // does not throw; several threads may call it
};

// Hands a task to the pool that is being measured.
using Submit = std::function<void(std::function<void()> task)>;

struct Timing {
  std::vector<std::chrono::nanoseconds> latencies;      // by job
  std::vector<std::chrono::nanoseconds> times_in_pool;  // by job
  double throughput = 0;                                // jobs a second
};

struct Target {
  int percent;
  std::chrono::nanoseconds latency;
  double throughput = 0;
};

inline std::chrono::nanoseconds percentile(std::vector<std::chrono::nanoseconds> samples,
                                           int percent) {
  if (samples.empty() || percent <= 0 || percent > 100) throw std::invalid_argument("percentile");
  std::sort(samples.begin(), samples.end());
  std::size_t covered = 1;
  while (covered * 100 < samples.size() * percent) ++covered;
  return samples[covered - 1];
}

inline Timing run_load(const Load& load, const Submit& submit) {
  using Clock = std::chrono::steady_clock;
  if (load.jobs == 0 || load.interval < Clock::duration::zero()) {
    throw std::invalid_argument("run_load");
  }
  std::mutex mutex;
  std::condition_variable logged;
  std::vector<std::pair<std::size_t, Clock::time_point>> finishes;
  std::vector<Clock::time_point> dues;
  std::vector<Clock::time_point> submits;
  std::exception_ptr error;
  std::size_t accepted = 0;

  const auto start = Clock::now();
  for (auto due = start; accepted < load.jobs && !error; due += load.interval) {
    std::this_thread::sleep_for(due - Clock::now());
    dues.push_back(due);
    submits.push_back(Clock::now());
    try {
      submit([&, job = accepted] {
        load.work(job);
        const std::lock_guard lock(mutex);
        finishes.emplace_back(job, Clock::now());
        logged.notify_one();
      });
      ++accepted;
    } catch (...) {
      error = std::current_exception();
    }
  }
  std::unique_lock lock(mutex);
  logged.wait(lock, [&] { return finishes.size() == accepted; });
  if (error) std::rethrow_exception(error);

  Timing report;
  report.latencies.resize(load.jobs);
  report.times_in_pool.resize(load.jobs);
  for (const auto& [job, finish] : finishes) {
    report.latencies[job] = finish - dues[job];
    report.times_in_pool[job] = finish - submits[job];
  }
  report.throughput = 1e9 * static_cast<double>(load.jobs) /
                      static_cast<double>((finishes.back().second - start).count());
  return report;
}

inline std::optional<std::size_t> pick_limit(std::size_t most, const Target& target,
                                             const std::function<Timing(std::size_t)>& measure) {
  if (most == 0) throw std::invalid_argument("pick_limit");
  for (std::size_t tried = 0; tried != most; ++tried) {
    Timing report = measure(tried + 1);
    if (percentile(std::move(report.latencies), target.percent) > target.latency) continue;
    if (report.throughput >= target.throughput) return tried + 1;
  }
  return {};
}

}  // namespace workerpool
