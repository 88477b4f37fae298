// Style: a promise a job, a multiset for percentiles, and a nap that ends early, followed by a
// short spin until the due time.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <future>
#include <iterator>
#include <memory>
#include <optional>
#include <set>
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

inline std::chrono::nanoseconds percentile(const std::vector<std::chrono::nanoseconds>& samples,
                                           int percent) {
  if (samples.empty() || percent != std::clamp(percent, 1, 100)) {
    throw std::invalid_argument("no such percentile");
  }
  const std::multiset<std::chrono::nanoseconds> ordered(samples.begin(), samples.end());
  return *std::next(ordered.rbegin(), std::ssize(ordered) * (100 - percent) / 100);
}

inline Timing run_load(const Load& load, const Submit& submit) {
  using namespace std::chrono_literals;
  using Clock = std::chrono::steady_clock;
  if (load.jobs == 0 || load.interval < 0s) throw std::invalid_argument("no such load");

  struct Entry {
    Clock::time_point due;
    Clock::time_point submitted;
    std::future<Clock::time_point> finished;
  };
  struct Ledger {
    std::vector<Entry> entries;
    ~Ledger() {
      for (const Entry& entry : entries) {
        if (entry.finished.valid()) entry.finished.wait();
      }
    }
  } ledger;

  const auto start = Clock::now();
  for (std::size_t job = 0; job < load.jobs; ++job) {
    const Clock::time_point due = start + load.interval * static_cast<long>(job);
    const auto promise = std::make_shared<std::promise<Clock::time_point>>();
    Entry entry{due, due, promise->get_future()};
    std::this_thread::sleep_until(due - 100us);
    do {
      entry.submitted = Clock::now();
    } while (entry.submitted < due);
    submit([promise, job, work = load.work] {
      work(job);
      promise->set_value(Clock::now());
    });
    ledger.entries.push_back(std::move(entry));
  }

  Timing report;
  auto end = start;
  for (Entry& entry : ledger.entries) {
    const auto finished = entry.finished.get();
    report.latencies.push_back(finished - entry.due);
    report.times_in_pool.push_back(finished - entry.submitted);
    end = std::max(end, finished);
  }
  report.throughput = static_cast<double>(load.jobs) / ((end - start) / 1.0s);
  return report;
}

inline std::optional<std::size_t> pick_limit(std::size_t most, const Target& target,
                                             const std::function<Timing(std::size_t)>& measure) {
  if (most < 1 || target.percent < 1 || target.percent > 100) {
    throw std::invalid_argument("no such target");
  }
  const auto meets = [&](const Timing& report) {
    return report.throughput >= target.throughput &&
           percentile(report.latencies, target.percent) <= target.latency;
  };
  std::size_t limit = 1;
  while (!meets(measure(limit))) {
    if (limit++ == most) return std::nullopt;
  }
  return limit;
}

}  // namespace workerpool
