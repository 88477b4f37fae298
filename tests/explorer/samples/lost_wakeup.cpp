// Expect: deadlock
// Says: A notify came just before the wait that needed it.
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

int main() {
  std::mutex mutex;
  std::condition_variable changed;
  std::atomic<bool> ready = false;
  const std::jthread waiter([&] {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return ready.load(); });
  });
  ready = true;
  changed.notify_one();
}
