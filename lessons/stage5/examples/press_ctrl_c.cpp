// Counts slowly to 20. Press Ctrl-C once to drain, and twice to cancel.
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <stop_token>
#include <thread>

#include "channel.hpp"
#include "drain.hpp"
#include "stop_signals.hpp"

using namespace std::chrono_literals;
using namespace workerpool;

int count(int number, std::stop_token stop) {
  for (int nap = 0; nap < 10; ++nap) {
    if (stop.stop_requested()) throw Cancelled();
    std::this_thread::sleep_for(20ms);
  }
  return number;
}

void print(const Outcome<int>& outcome) {
  std::printf("job %zu %s\n", outcome.job_id, outcome.output ? "is done" : "must be run again");
}

int main() {
  // [main]
  const StopSignals signals;  // first of all, before any thread

  Channel<Job<int>> input(20);
  for (int number = 1; number <= 20; ++number)
    input.send({static_cast<std::size_t>(number), number});
  input.close();

  const DrainOptions options{
      .workers = 2, .backlog = 8, .grace = 5s, .stop = signals.first(), .hurry = signals.second()};
  const Report report = run_and_drain<int, int>(input, count, print, options);
  // [/main]
  return report.completed == 20 ? 0 : 1;
}
