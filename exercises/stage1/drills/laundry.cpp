// Several threads call wash_one. wait_until_clean returns once every shirt has been washed.
// Mend the one bug, then run: make drills-stage1 ONLY=laundry
#include <cassert>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

class Laundry {
 public:
  explicit Laundry(int shirts) : in_basket_(shirts) {}

  void wash_one(const std::function<void()>& wash) {
    std::unique_lock lock(mutex_);
    if (in_basket_ == 0) return;
    --in_basket_;
    lock.unlock();
    wash();
    lock.lock();
    changed_.notify_all();
  }

  void wait_until_clean() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return in_basket_ == 0; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int in_basket_;
};

int main() {
  Laundry laundry(1);
  bool clean = false;
  std::thread washer([&] { laundry.wash_one([&] { clean = true; }); });
  laundry.wait_until_clean();
  assert(clean);
  washer.join();
}
