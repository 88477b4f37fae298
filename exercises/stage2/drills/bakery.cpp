// Any threads may bake and buy. buy waits for a loaf, and no customer waits while there is one.
// Mend the one bug, then run: make drills-stage2 ONLY=bakery
#include <condition_variable>
#include <mutex>
#include <thread>

class Bakery {
 public:
  void bake() {
    const std::lock_guard lock(mutex_);
    ++loaves_;
    if (loaves_ == 1) fresh_.notify_one();
  }

  void buy() {
    std::unique_lock lock(mutex_);
    fresh_.wait(lock, [this] { return loaves_ > 0; });
    --loaves_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable fresh_;
  int loaves_ = 0;
};

int main() {
  Bakery bakery;
  const std::jthread first([&] { bakery.buy(); });
  const std::jthread second([&] { bakery.buy(); });
  bakery.bake();
  bakery.bake();
}
