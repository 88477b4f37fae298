// Tests run_pool's bound by counting the calls that run at once. Run it after step 4.
#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <stop_token>
#include <vector>

#include "run_pool.hpp"

using namespace std::chrono_literals;

int main() {
  constexpr int kLimit = 3;
  std::mutex mutex;
  std::condition_variable changed;
  int running = 0;
  int peak = 0;

  // [peak]
  const auto deadline = std::chrono::steady_clock::now() + 5s;
  const auto process = [&](int input, std::stop_token /*stop*/) {
    std::unique_lock lock(mutex);
    peak = std::max(peak, ++running);
    changed.notify_all();
    // Stay until the pool has been full. Waiting releases the mutex, so others can come in.
    changed.wait_until(lock, deadline, [&] { return peak >= kLimit; });
    // Stay a little longer, to give one call too many the chance to show itself.
    changed.wait_for(lock, 20ms, [&] { return peak > kLimit; });
    --running;
    return input;
  };
  workerpool::run_pool(std::vector<int>(12), kLimit, process);
  std::printf("limit %d, peak %d\n", kLimit, peak);
  // [/peak]
  return peak == kLimit ? EXIT_SUCCESS : EXIT_FAILURE;
}
