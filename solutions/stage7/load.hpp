// Stage 7: put a pool under load, measure it honestly, and pick its limit.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <latch>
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
  if (samples.empty()) throw std::invalid_argument("a percentile needs a sample");
  if (percent < 1 || percent > 100) throw std::invalid_argument("a percent is from 1 to 100");
  // Rounded up in whole numbers: in floating point 0.07 * 100 is a little more than 7.
  const auto rank = (std::ssize(samples) * percent + 99) / 100;
  const auto sample = samples.begin() + (rank - 1);
  std::nth_element(samples.begin(), sample, samples.end());
  return *sample;
}

inline Timing run_load(const Load& load, const Submit& submit) {
  using Clock = std::chrono::steady_clock;
  if (load.jobs == 0) throw std::invalid_argument("a load needs a job");
  if (load.interval.count() < 0) throw std::invalid_argument("an interval cannot be negative");

  // Each task writes only its own elements, so measuring adds no lock to what is measured.
  Timing report;
  report.latencies.resize(load.jobs);
  report.times_in_pool.resize(load.jobs);
  const auto jobs = std::ssize(report.latencies);
  std::latch unfinished(jobs);

  const Clock::time_point start = Clock::now();
  for (std::ptrdiff_t job = 0; job < jobs; ++job) {
    // From the start, not from the previous job: a slow pool must not slow the timetable.
    const Clock::time_point due = start + job * load.interval;
    std::this_thread::sleep_until(due);
    try {
      submit([&, job, due, submitted = Clock::now()] {
        load.work(job);
        const Clock::time_point finished = Clock::now();
        report.latencies[job] = finished - due;
        report.times_in_pool[job] = finished - submitted;
        unfinished.count_down();  // last, because `run_load` may now return
      });
    } catch (...) {
      // This job and the later ones will never run, but the earlier ones still use our locals.
      unfinished.arrive_and_wait(jobs - job);
      throw;
    }
  }
  unfinished.wait();

  // Not the clock's present reading: the last `submit` may have returned long after its job.
  std::chrono::nanoseconds elapsed(0);
  for (std::ptrdiff_t job = 0; job < jobs; ++job) {
    elapsed = std::max(elapsed, job * load.interval + report.latencies[job]);
  }
  report.throughput = static_cast<double>(jobs) / std::chrono::duration<double>(elapsed).count();
  return report;
}

inline std::optional<std::size_t> pick_limit(
    std::size_t most, const Target& target,
    const std::function<Timing(std::size_t limit)>& measure) {
  if (most == 0) throw std::invalid_argument("pick_limit needs a limit to try");
  // No binary search: past the knee, more workers can miss a target that fewer met.
  for (std::size_t limit = 1; limit <= most; ++limit) {
    const Timing report = measure(limit);
    const bool is_prompt = percentile(report.latencies, target.percent) <= target.latency;
    if (is_prompt && report.throughput >= target.throughput) return limit;
  }
  return std::nullopt;
}

}  // namespace workerpool
