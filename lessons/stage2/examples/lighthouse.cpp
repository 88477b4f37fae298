// A flash is over too soon to wait for. A count of flashes is not.
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <cstdio>
#include <mutex>
#include <stop_token>
#include <thread>

using namespace std::chrono_literals;

class Lighthouse {
 public:
  // [count]
  void flash() {
    const std::lock_guard lock(mutex_);
    ++flashes_;
    flashed_.notify_all();
  }

  void wait_for_next_flash() {
    std::unique_lock lock(mutex_);
    const std::uint64_t seen = flashes_;
    flashed_.wait(lock, [&] { return flashes_ != seen; });  // once true, true for good
  }
  // [/count]

 private:
  std::mutex mutex_;
  std::condition_variable flashed_;
  std::uint64_t flashes_ = 0;
};

int main() {
  Lighthouse lighthouse;
  const std::jthread keeper([&](std::stop_token stop) {
    while (!stop.stop_requested()) {
      lighthouse.flash();
      std::this_thread::sleep_for(10ms);
    }
  });
  lighthouse.wait_for_next_flash();
  std::puts("saw a flash");
}
