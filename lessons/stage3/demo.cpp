// Stage 3: all the work is done, yet the reader waits for ever, unless someone closes the results.
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <future>
#include <stop_token>
#include <thread>
#include <vector>

#include "channel.hpp"
#include "measure.hpp"
#include "supervisor.hpp"

using namespace std::chrono_literals;
using namespace workerpool;

constexpr std::size_t kJobs = 6;

int square(int number, std::stop_token /*stop*/) { return number * number; }

void feed(Channel<Job<int>>& jobs) {
  for (std::size_t id = 1; id <= kJobs; ++id) jobs.send({id, static_cast<int>(id)});
  jobs.close();
}

// Reads on another thread, so that this one can give up on it.
void read_with_time_limit(Channel<Result<int>>& results) {
  std::stop_source give_up;
  auto reader = std::async(std::launch::async, [&] {
    std::size_t count = 0;
    while (results.receive(give_up.get_token())) {
      if (++count == kJobs) std::printf("  the reader has all %zu results\n", count);
    }
  });
  if (reader.wait_for(2s) == std::future_status::ready) {
    std::puts("  the results closed, and its loop ended");
  } else {
    std::printf("  2 s later it still waits (%d live threads: main and itself)\n", live_threads());
    std::puts("  the demo cancels it");
    give_up.request_stop();
  }
}

void with_workers_alone() {
  std::puts("PROBLEM: 3 workers, and nobody closes the results");
  Channel<Job<int>> jobs;
  Channel<Result<int>> results;
  std::vector<std::jthread> workers;
  for (int i = 0; i < 3; ++i) {
    workers.emplace_back([&] {
      for (auto job : jobs) results.send({job.id, square(job.payload, {}), nullptr});
    });
  }
  const std::jthread feeder([&] { feed(jobs); });
  read_with_time_limit(results);
}

void with_a_supervisor() {
  std::puts("\nCURE: 3 workers and a supervisor");
  Channel<Job<int>> jobs;
  Supervisor<int, int> supervisor(3, jobs, square);
  const std::jthread feeder([&] { feed(jobs); });
  read_with_time_limit(supervisor.results());
}

int main() {
  const int before = live_threads();
  with_workers_alone();
  with_a_supervisor();
  return compare_threads_with(before);
}
