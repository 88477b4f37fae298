// enter waits for a space and takes it. If its token is stopped while there is none, it gives up
// and returns false.
// Mend the one bug, then run: make drills-stage2 ONLY=car_park
#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <thread>

class CarPark {
 public:
  explicit CarPark(int spaces) : spaces_(spaces) {}

  bool enter(std::stop_token stop) {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [&] { return spaces_ > 0 || stop.stop_requested(); });
    if (spaces_ == 0) return false;
    --spaces_;
    return true;
  }

  void leave() {
    const std::lock_guard lock(mutex_);
    ++spaces_;
    freed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any freed_;
  int spaces_;
};

int main() {
  CarPark full(0);
  std::jthread driver([&](std::stop_token stop) { full.enter(stop); });
  driver.request_stop();
}
