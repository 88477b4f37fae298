// A faster stop: cancel first, so that each remaining job returns at once. Run it after step 2.
#include <atomic>
#include <chrono>
#include <cstdio>
#include <thread>

#include "context.hpp"
#include "elastic_pool.hpp"

using namespace std::chrono_literals;
using namespace workerpool;

void send_email(int /*email*/) { std::this_thread::sleep_for(100ms); }

int main() {
  // [hurry]
  Context sending;
  std::atomic<int> skipped = 0;
  ElasticPool<int> pool(100);
  pool.add_worker([&, stop = sending.token()](int email) {
    if (stop.stop_requested()) {
      ++skipped;
      return;
    }
    send_email(email);
  });
  for (int email = 0; email < 100; ++email) pool.delegate(email);

  sending.cancel();
  pool.stop();
  // [/hurry]
  std::printf("%d of 100 emails were skipped\n", skipped.load());
}
