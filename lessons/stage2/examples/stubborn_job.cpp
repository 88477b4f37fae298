// A stop only asks. How soon a job ends is up to the job.
#include <chrono>
#include <cstdio>
#include <stop_token>
#include <thread>

#include "measure.hpp"

using namespace std::chrono_literals;

void do_one_slice() { std::this_thread::sleep_for(10ms); }

// [jobs]
void polite(std::stop_token stop) {
  for (int i = 0; i < 100 && !stop.stop_requested(); ++i) do_one_slice();
}

void stubborn(std::stop_token /*stop*/) {
  for (int i = 0; i < 100; ++i) do_one_slice();
}
// [/jobs]

void time_stop(const char* name, void (*job)(std::stop_token)) {
  std::stop_source source;
  std::thread thread(job, source.get_token());
  std::this_thread::sleep_for(55ms);
  const workerpool::Stopwatch watch;
  source.request_stop();
  thread.join();
  std::printf("the %s job ended %.0f ms after the stop\n", name, watch.milliseconds());
}

int main() {
  time_stop("polite", polite);
  time_stop("stubborn", stubborn);
}
