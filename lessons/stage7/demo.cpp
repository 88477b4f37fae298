// Stage 7: a measurement that hides an overload, and one that shows it.
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <functional>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "channel.hpp"
#include "load.hpp"
#include "measure.hpp"
#include "supervisor.hpp"

using namespace std::chrono_literals;
using namespace workerpool;

using Task = std::function<void()>;

constexpr std::size_t kRequests = 200;
constexpr auto kInterval = 3ms;

double milliseconds(std::chrono::nanoseconds time) { return time / 1.0ms; }

void serve(std::size_t /*request*/) { std::this_thread::sleep_for(10ms); }

class Server {
 public:
  explicit Server(std::size_t workers) : pool_(workers, jobs_, run) {}

  void submit(Task task) { jobs_.send({0, std::move(task)}); }

 private:
  static bool run(const Task& task, std::stop_token /*stop*/) {
    task();
    return true;
  }

  Channel<Job<Task>> jobs_;
  Supervisor<Task, bool> pool_;
  std::jthread reader_{[this](std::stop_token stop) {
    while (pool_.results().receive(stop)) continue;
  }};
};

void time_each_request() {
  std::puts("PROBLEM: a request every 3 ms, 10 ms of work each, and a guess of 2 workers");
  Channel<double> times(kRequests);
  Server server(2);
  const Stopwatch whole;
  for (std::size_t request = 0; request < kRequests; ++request) {
    std::this_thread::sleep_for(kInterval);
    server.submit([&times, request, watch = Stopwatch()] {
      serve(request);
      times.send(watch.milliseconds());
    });
  }
  double sum = 0;
  for (std::size_t request = 0; request < kRequests; ++request) sum += *times.receive();
  std::printf("  a stopwatch on each request says %.0f ms on average: all is well\n",
              sum / kRequests);
  std::printf("  but the last user came at %.0f ms, and was answered at %.0f ms\n",
              milliseconds(kRequests * kInterval), whole.milliseconds());
}

Timing measure(std::size_t workers) {
  Server server(workers);
  Timing report =
      run_load({kRequests, kInterval, serve}, [&](Task task) { server.submit(std::move(task)); });
  std::printf("  %7zu  %6.0f  %6.0f  %6.0f\n", workers, report.throughput,
              milliseconds(percentile(report.latencies, 50)),
              milliseconds(percentile(report.latencies, 99)));
  return report;
}

void pick_the_limit() {
  std::puts("\nCURE: count from when each request was due, and ask for a p99 of 40 ms");
  std::puts("  workers  jobs/s  p50 ms  p99 ms");
  if (const auto limit = pick_limit(8, {99, 40ms}, measure)) {
    std::printf("  the smallest limit that is good enough: %zu\n", *limit);
  } else {
    std::puts("  no limit up to 8 is good enough: is this machine busy?");
  }
}

int main() {
  const int before = live_threads();
  time_each_request();
  pick_the_limit();
  return compare_threads_with(before);
}
