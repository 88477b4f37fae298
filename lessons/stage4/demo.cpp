// Stage 4: two ways in which ending a supervisor goes wrong, and a pool that gets both right.
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <future>
#include <stdexcept>
#include <stop_token>

#include "channel.hpp"
#include "context.hpp"
#include "measure.hpp"
#include "pool.hpp"
#include "supervisor.hpp"

using namespace std::chrono_literals;
using namespace workerpool;

int echo(int number, std::stop_token /*stop*/) { return number; }

const char* name(Status status) {
  if (status == Status::ok) return "ok";
  return status == Status::closed ? "closed" : "cancelled";
}

void close_twice() {
  std::puts("PROBLEM 1: Ctrl-C and the end of main both close the jobs");
  Channel<Job<int>> jobs;
  Supervisor<int, int> supervisor(3, jobs, echo);
  jobs.close();
  try {
    jobs.close();
  } catch (const std::logic_error& error) {
    std::printf("  the second close throws: %s\n", error.what());
  }
}

void stop_strands_the_sender() {
  std::puts("\nPROBLEM 2: a stop reaches the workers, but not the sender");
  Channel<Job<int>> jobs;
  std::stop_source source;
  source.request_stop();
  Supervisor<int, int> supervisor(3, jobs, echo, source.get_token());
  auto sender = std::async(std::launch::async, [&] { return jobs.send({1, 1}); });
  if (sender.wait_for(1500ms) == std::future_status::timeout) {
    std::puts("  1.5 s later it still waits for a worker; the demo releases it");
  }
  jobs.close();
}

void shut_down_twice() {
  std::puts("\nCURE 1: shutdown may be called again");
  Pool<int, int> pool(3, echo);
  pool.shutdown();
  pool.shutdown();
  std::printf("  after two shutdowns, submit returns %s\n", name(pool.submit({1, 1})));
}

void time_out_releases_the_sender() {
  std::puts("\nCURE 2: a stop (here a time-out of 500 ms) reaches the sender too");
  const Stopwatch watch;
  Context context({}, 500ms);
  Pool<int, int> pool(1, echo, context.token());
  pool.submit({1, 1});  // nobody reads its result, so the only worker is now stuck
  const Status status = pool.submit({2, 2});
  std::printf("  a waiting submit returns %s after %.0f ms\n", name(status), watch.milliseconds());
}

void cancel_before_submit() {
  std::puts("\nCANCEL BEFORE SUBMIT");
  Context context;
  Pool<int, int> pool(3, echo, context.token());
  context.cancel();
  for (std::size_t id = 1; id <= 3; ++id) {
    std::printf("  submit %zu returns %s\n", id, name(pool.submit({id, 0})));
  }
  int count = 0;
  while (pool.results().receive()) ++count;
  std::printf("  the results closed after %d results\n", count);
}

int main() {
  const int before = live_threads();
  close_twice();
  stop_strands_the_sender();
  shut_down_twice();
  time_out_releases_the_sender();
  cancel_before_submit();
  return compare_threads_with(before);
}
