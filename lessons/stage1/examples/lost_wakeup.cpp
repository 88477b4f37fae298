// Deliberately wrong: a lost wake-up, which ends in a deadlock. See it with `make explore`.
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

int main() {
  // [lost]
  std::mutex mutex;
  std::condition_variable bell;
  std::atomic<bool> go_home = false;

  std::thread guard([&] {
    std::unique_lock lock(mutex);
    bell.wait(lock, [&] { return go_home.load(); });
  });

  go_home = true;  // wrong: changed without the mutex
  bell.notify_all();
  guard.join();
  // [/lost]
}
