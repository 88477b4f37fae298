#include "load.hpp"
#include "stage7/load_api.hpp"

namespace api {

Duration percentile(const Durations& samples, int percent) {
  return workerpool::percentile(samples, percent);
}

Timing run_load(const Load& load, const std::function<void(Task)>& submit) {
  const workerpool::Timing report =
      workerpool::run_load({load.jobs, load.interval, load.work}, submit);
  return {report.latencies, report.times_in_pool, report.throughput};
}

std::optional<std::size_t> pick_limit(std::size_t most, const Target& target,
                                      const std::function<Timing(std::size_t)>& measure) {
  return workerpool::pick_limit(
      most, {target.percent, target.latency, target.throughput}, [&measure](std::size_t limit) {
        const Timing report = measure(limit);
        return workerpool::Timing{report.latencies, report.times_in_pool, report.throughput};
      });
}

}  // namespace api
