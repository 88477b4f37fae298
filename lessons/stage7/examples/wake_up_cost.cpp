// What the steps of a channel cost. ThreadSanitizer would distort them, so build it plainly:
//   clang++ -std=c++20 -O2 -Ilessons/given lessons/stage7/examples/wake_up_cost.cpp -o build/cost
#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>

#include "measure.hpp"

template <class Step>
void time(const char* name, int times, Step step) {
  const workerpool::Stopwatch watch;
  for (int i = 0; i < times; ++i) step();
  std::printf("%-34s %6.0f ns\n", name, watch.milliseconds() * 1e6 / times);
}

int main() {
  constexpr int kCheap = 200'000;
  constexpr int kRallies = 2000;
  std::mutex mutex;
  std::condition_variable changed;
  bool served = false;
  const auto await_and_flip = [&](bool wanted) {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return served == wanted; });
    served = !wanted;
    changed.notify_one();
  };
  // Started first, because a program with one thread gets a cheaper mutex.
  const std::jthread partner([&] {
    for (int i = 0; i < kRallies; ++i) await_and_flip(true);
  });

  std::atomic<int> counter = 0;
  time("an atomic increment", kCheap, [&] { ++counter; });
  time("a lock that nobody else wants", kCheap, [&] { const std::lock_guard lock(mutex); });
  time("waking a thread, and being woken", kRallies, [&] { await_and_flip(false); });
}
