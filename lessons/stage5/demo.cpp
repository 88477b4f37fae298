// Stage 5: both of stage 4's endings go wrong on Ctrl-C, and a drain with a deadline gets it right.
#include <signal.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <stop_token>
#include <thread>

#include "channel.hpp"
#include "context.hpp"
#include "drain.hpp"
#include "measure.hpp"
#include "pool.hpp"
#include "stop_signals.hpp"

using namespace std::chrono_literals;
using namespace workerpool;
using Length = std::chrono::milliseconds;

// Takes as long as it is told to, unless its token stops.
int upload(Length length, std::stop_token stop) {
  const Context timer(stop, length);
  Channel<int>().receive(timer.token());  // nobody sends, so only the token ends this wait
  if (timer.cause() == Cause::cancelled) throw Cancelled();
  return 0;
}

void cancel_loses_track() {
  std::puts("PROBLEM 1: on Ctrl-C, cancel the pool");
  Pool<Length, int> pool(3, upload);
  for (std::size_t id = 1; id <= 3; ++id) pool.submit({id, id == 1 ? 0ms : 200ms});
  pool.cancel();
  std::this_thread::sleep_for(50ms);  // the reader is busy for a moment
  int results = 0;
  while (pool.results().receive()) ++results;
  std::printf("  3 uploads accepted, %d results: which ones must be sent again?\n", results);
}

void shutdown_takes_any_time() {
  std::puts("\nPROBLEM 2: on Ctrl-C, shut the pool down");
  Pool<Length, int> pool(3, upload);
  pool.submit({1, 1h});
  pool.shutdown();
  const Context patience({}, 1s);
  if (!pool.results().receive(patience.token())) {
    std::puts("  1 s later one slow upload still holds the program; the demo gives up");
  }
}

// Two workers and a backlog of four. The second upload would take an hour, the others 200 ms each.
void drain(int presses_of_ctrl_c, Length grace) {
  const StopSignals signals;
  Channel<Job<Length>> input(10);
  for (std::size_t id = 1; id <= 10; ++id) input.send({id, id == 2 ? 1h : 200ms});
  const std::jthread user([presses_of_ctrl_c] {
    for (int press = 0; press < presses_of_ctrl_c; ++press) {
      std::this_thread::sleep_for(press == 0 ? 100ms : 200ms);
      kill(getpid(), SIGINT);
    }
  });

  const Stopwatch watch;
  const Report report = run_and_drain<Length, int>(input, upload, [](const Outcome<int>&) {},
                                                   {.workers = 2,
                                                    .backlog = 4,
                                                    .grace = grace,
                                                    .stop = signals.first(),
                                                    .hurry = signals.second()});
  std::printf("  after %.1f s: %zu completed, %zu failed, %zu cancelled, %zu never started\n",
              watch.milliseconds() / 1000, report.completed, report.failed, report.cancelled,
              report.never_started);
  std::printf("  %zu reported + %zu still in the input = 10\n", report.total(), input.size());
}

int main() {
  const int before = live_threads();
  cancel_loses_track();
  shutdown_takes_any_time();
  std::puts("\nCURE: on Ctrl-C, drain for at most 1.2 s, then cancel");
  drain(1, 1200ms);
  std::puts("\nA SECOND CTRL-C cuts a drain of an hour short");
  drain(2, 1h);
  return compare_threads_with(before);
}
