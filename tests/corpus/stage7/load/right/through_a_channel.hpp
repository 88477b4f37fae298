// Style: tasks send their times through stage 2's channel. It waits for a due time on a condition
// variable, and keeps a heap for percentiles.
#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <queue>
#include <stdexcept>
#include <vector>

#include "channel.hpp"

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

inline std::chrono::nanoseconds percentile(const std::vector<std::chrono::nanoseconds>& samples,
                                           int percent) {
  if (samples.empty()) throw std::invalid_argument("samples");
  if (percent < 1 || percent > 100) throw std::invalid_argument("percent");
  std::priority_queue<std::chrono::nanoseconds> heap(samples.begin(), samples.end());
  while ((heap.size() - 1) * 100 >= samples.size() * percent) heap.pop();
  return heap.top();
}

inline Timing run_load(const Load& load, const Submit& submit) {
  using std::chrono::nanoseconds;
  if (load.jobs == 0) throw std::invalid_argument("jobs");
  if (load.interval < nanoseconds(0)) throw std::invalid_argument("interval");
  struct Times {
    std::size_t job;
    nanoseconds submitted;
    nanoseconds finished;
  };
  const auto done = std::make_shared<Channel<Times>>(load.jobs);
  const auto start = std::chrono::steady_clock::now();
  const auto elapsed = [start] { return std::chrono::steady_clock::now() - start; };
  const auto due = [&](std::size_t job) { return load.interval * static_cast<long>(job); };

  std::mutex mutex;
  std::condition_variable never;
  for (std::size_t job = 0; job < load.jobs; ++job) {
    std::unique_lock lock(mutex);
    never.wait_until(lock, start + due(job), [] { return false; });
    try {
      submit([&load, done, elapsed, job, submitted = elapsed()] {
        load.work(job);
        done->send({job, submitted, elapsed()});
      });
    } catch (...) {
      while (job-- > 0) done->receive();
      throw;
    }
  }

  Timing report{std::vector<nanoseconds>(load.jobs), std::vector<nanoseconds>(load.jobs)};
  nanoseconds end(1);
  for (std::size_t left = load.jobs; left > 0; --left) {
    const Times times = *done->receive();
    report.latencies[times.job] = times.finished - due(times.job);
    report.times_in_pool[times.job] = times.finished - times.submitted;
    end = std::max(end, times.finished);
  }
  report.throughput = static_cast<double>(load.jobs) / std::chrono::duration<double>(end).count();
  return report;
}

inline std::optional<std::size_t> pick_limit(std::size_t most, const Target& target,
                                             const std::function<Timing(std::size_t)>& measure) {
  if (most == 0) throw std::invalid_argument("most");
  std::optional<std::size_t> picked;
  for (std::size_t limit = 1; !picked && limit <= most; ++limit) {
    const Timing report = measure(limit);
    if (percentile(report.latencies, target.percent) <= target.latency &&
        !(report.throughput < target.throughput)) {
      picked = limit;
    }
  }
  return picked;
}

}  // namespace workerpool
