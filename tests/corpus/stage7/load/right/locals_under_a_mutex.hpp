// Style: everything lives in run_load's frame, under one mutex.
#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <thread>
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
  if (samples.empty() || percent < 1 || percent > 100) throw std::invalid_argument("percentile");
  const std::size_t rank = (samples.size() * static_cast<std::size_t>(percent) + 99) / 100;
  const auto nth = samples.begin() + static_cast<std::ptrdiff_t>(rank - 1);
  std::nth_element(samples.begin(), nth, samples.end());
  return *nth;
}

inline Timing run_load(const Load& load, const Submit& submit) {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  if (load.jobs == 0 || load.interval.count() < 0) throw std::invalid_argument("run_load");

  Timing timing;
  timing.latencies.resize(load.jobs);
  timing.times_in_pool.resize(load.jobs);
  std::mutex mutex;
  std::condition_variable progress;
  std::size_t finished = 0;
  auto end = start;
  const auto wait_for = [&](std::size_t jobs) {
    std::unique_lock lock(mutex);
    progress.wait(lock, [&] { return finished == jobs; });
  };

  auto due = start;
  for (std::size_t job = 0; job < load.jobs; ++job) {
    if (job > 0) due += load.interval;
    std::this_thread::sleep_until(due);
    const auto entered = Clock::now();
    try {
      submit([&, job, due, entered] {
        load.work(job);
        const auto now = Clock::now();
        std::unique_lock lock(mutex);
        timing.latencies[job] = now - due;
        timing.times_in_pool[job] = now - entered;
        end = std::max(end, now);
        ++finished;
        progress.notify_one();
      });
    } catch (...) {
      wait_for(job);
      throw;
    }
  }
  wait_for(load.jobs);
  const double seconds = std::chrono::duration<double>(end - start).count();
  timing.throughput = seconds > 0 ? static_cast<double>(load.jobs) / seconds : 0;
  return timing;
}

inline std::optional<std::size_t> pick_limit(
    std::size_t most, const Target& target,
    const std::function<Timing(std::size_t limit)>& measure) {
  if (most == 0) throw std::invalid_argument("pick_limit");
  for (std::size_t limit = 1;; ++limit) {
    const Timing timing = measure(limit);
    const auto latency = percentile(timing.latencies, target.percent);
    if (latency <= target.latency && timing.throughput >= target.throughput) return limit;
    if (limit == most) return std::nullopt;
  }
}

}  // namespace workerpool
