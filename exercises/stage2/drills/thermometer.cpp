// next waits for a reading that it has not returned yet, the newest if there are several. When the
// thermometer is off and none is left, it returns nullopt.
// Mend the one bug, then run: make drills-stage2 ONLY=thermometer
#include <cassert>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

class Thermometer {
 public:
  void measure(int degrees) {
    const std::lock_guard lock(mutex_);
    degrees_ = degrees;
    is_new_ = true;
    changed_.notify_one();
  }

  void switch_off() {
    const std::lock_guard lock(mutex_);
    is_off_ = true;
    changed_.notify_all();
  }

  std::optional<int> next() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return is_new_ || is_off_; });
    is_new_ = false;
    return degrees_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int degrees_ = 0;
  bool is_new_ = false;
  bool is_off_ = false;
};

int main() {
  Thermometer thermometer;
  const std::jthread display([&] { assert(!thermometer.next()); });
  thermometer.switch_off();
}
