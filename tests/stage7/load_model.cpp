#include "stage7/load_model.hpp"

#include <algorithm>

namespace load_model {

Timetable timetable_of(const Plan& plan) {
  Timetable times;
  Durations finishes;  // earliest first
  // When fewer than `places` of the jobs so far are unfinished.
  const auto place_free = [&](int places) {
    return std::ssize(finishes) < places ? Duration(0) : finishes.end()[-places];
  };
  for (const Duration work : plan.work) {
    const Duration due = std::ssize(finishes) * plan.interval;
    const Duration submitted = std::max(due, times.last_submit_returns);
    const Duration accepted = std::max(submitted, place_free(plan.workers + plan.capacity));
    const Duration finished = std::max(accepted, place_free(plan.workers)) + work;
    times.due.push_back(due);
    times.submitted.push_back(submitted);
    times.finished.push_back(finished);
    times.last_submit_returns = accepted + plan.submit_takes;
    finishes.insert(std::upper_bound(finishes.begin(), finishes.end(), finished), finished);
  }
  return times;
}

api::Timing report_of(const Plan& plan) {
  const Timetable times = timetable_of(plan);
  api::Timing report;
  for (std::size_t job = 0; job < plan.work.size(); ++job) {
    report.latencies.push_back(times.finished[job] - times.due[job]);
    report.times_in_pool.push_back(times.finished[job] - times.submitted[job]);
  }
  const std::chrono::duration<double> elapsed =
      *std::max_element(times.finished.begin(), times.finished.end());
  report.throughput = static_cast<double>(plan.work.size()) / elapsed.count();
  return report;
}

Duration percentile(const Durations& samples, int percent) {
  Duration smallest = Duration::max();
  for (const Duration sample : samples) {
    const auto covered = std::count_if(samples.begin(), samples.end(),
                                       [sample](Duration other) { return other <= sample; });
    if (covered * 100 >= percent * std::ssize(samples)) smallest = std::min(smallest, sample);
  }
  return smallest;
}

}  // namespace load_model
