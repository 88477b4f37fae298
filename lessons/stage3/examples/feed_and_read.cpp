// The way to use a supervisor: feed on one thread, read on another. Run it after step 2.
#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <stop_token>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "channel.hpp"
#include "measure.hpp"
#include "supervisor.hpp"

using namespace workerpool;

std::string draw_bar(std::size_t length, std::stop_token /*stop*/) {
  return std::string(length, '#');
}

void draw_chart() {
  // [feed]
  Channel<Job<std::size_t>> jobs;
  Supervisor<std::size_t, std::string> supervisor(3, jobs, draw_bar);
  const std::jthread feeder([&] {
    for (std::size_t id = 1; id <= 5; ++id) jobs.send({id, 2 * id});
    jobs.close();
  });

  std::vector<Result<std::string>> bars;
  for (auto result : supervisor.results()) bars.push_back(std::move(result));
  // [/feed]

  // [sort]
  std::sort(bars.begin(), bars.end(),
            [](const auto& left, const auto& right) { return left.job_id < right.job_id; });
  for (const auto& bar : bars) std::printf("job %zu  %s\n", bar.job_id, bar.output->c_str());
  // [/sort]
}

int main() {
  // Makes ThreadSanitizer start its own thread now, so that both counts include it.
  std::thread([] {}).join();
  const int before = live_threads();
  draw_chart();
  return compare_threads_with(before);
}
