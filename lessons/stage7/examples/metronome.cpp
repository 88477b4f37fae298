// Sleeping for an interval drifts. Sleeping until a point in time does not.
#include <chrono>
#include <cstdio>
#include <thread>

#include "measure.hpp"

using namespace std::chrono_literals;

void play_a_note() { std::this_thread::sleep_for(4ms); }

int main() {
  const workerpool::Stopwatch drifting;
  // [drift]
  for (int beat = 1; beat <= 20; ++beat) {
    play_a_note();
    std::this_thread::sleep_for(10ms);  // the note's time is added to every beat
  }
  // [/drift]
  std::printf("sleep_for:   20 beats of 10 ms took %.0f ms\n", drifting.milliseconds());

  const workerpool::Stopwatch steady;
  // [steady]
  const auto start = std::chrono::steady_clock::now();
  for (int beat = 1; beat <= 20; ++beat) {
    play_a_note();
    std::this_thread::sleep_until(start + beat * 10ms);  // returns at once if that has passed
  }
  // [/steady]
  std::printf("sleep_until: 20 beats of 10 ms took %.0f ms\n", steady.milliseconds());
}
