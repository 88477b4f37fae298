// load.hpp as its tests see it.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

namespace api {

using Duration = std::chrono::nanoseconds;
using Durations = std::vector<Duration>;
using Task = std::function<void()>;

struct Load {
  std::size_t jobs;
  Duration interval;
  std::function<void(std::size_t)> work;
};

struct Timing {
  Durations latencies;
  Durations times_in_pool;
  double throughput = 0;
};

struct Target {
  int percent;
  Duration latency;
  double throughput = 0;
};

Duration percentile(const Durations& samples, int percent);
Timing run_load(const Load& load, const std::function<void(Task)>& submit);
std::optional<std::size_t> pick_limit(std::size_t most, const Target& target,
                                      const std::function<Timing(std::size_t)>& measure);

}  // namespace api
