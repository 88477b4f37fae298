// serve waits for a free checkout. After resize(n), nobody begins to be served while n or more are,
// and nobody waits while fewer are.
// Mend the one bug, then run: make drills-stage6 ONLY=checkouts
#include <condition_variable>
#include <cstdio>
#include <functional>
#include <mutex>
#include <thread>

class Checkouts {
 public:
  void resize(int open) {
    const std::lock_guard lock(mutex_);
    free_ = open;
    changed_.notify_all();
  }

  void serve(const std::function<void()>& customer) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return free_ > 0; });
    --free_;
    lock.unlock();
    customer();
    lock.lock();
    ++free_;
    changed_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int free_ = 0;
};

int main() {
  Checkouts checkouts;
  const std::jthread shopper([&] { checkouts.serve([] { std::puts("Served"); }); });
  checkouts.resize(1);
}
