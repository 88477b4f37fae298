// Expect: assertion
// Says: wakes spuriously
#include <cassert>
#include <condition_variable>
#include <mutex>
#include <thread>

int main() {
  std::mutex mutex;
  std::condition_variable changed;
  bool ready = false;
  const std::jthread waiter([&] {
    std::unique_lock lock(mutex);
    if (!ready) changed.wait(lock);
    assert(ready);
  });
  const std::lock_guard lock(mutex);
  ready = true;
  changed.notify_one();
}
