// Counts the threads around a NaivePool. Run it after step 2.
#include <atomic>
#include <cstdio>
#include <thread>

#include "measure.hpp"
#include "naive_pool.hpp"

using namespace workerpool;

int main() {
  // Makes ThreadSanitizer start its own thread now, so that both counts include it.
  std::thread([] {}).join();

  // [count]
  const int before = live_threads();
  {
    std::atomic<int> sum = 0;  // declared before the pool, so it outlives the jobs
    NaivePool pool(3);
    for (int i = 1; i <= 100; ++i) pool.submit([&sum, i] { sum += i; });
    pool.wait_idle();
    std::printf("sum %d, with %d extra threads\n", sum.load(), live_threads() - before);
  }
  return compare_threads_with(before);
  // [/count]
}
