// A wait with three endings: the condition, a stop or a deadline.
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <stop_token>

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

class ParkingMeter {
 public:
  void pay() {
    const std::lock_guard lock(mutex_);
    paid_ = true;
    changed_.notify_all();
  }

  // [wait]
  const char* wait_for_payment(std::stop_token stop, Clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    if (changed_.wait_until(lock, stop, deadline, [this] { return paid_; })) return "paid";
    return stop.stop_requested() ? "called away" : "out of time";
  }
  // [/wait]

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool paid_ = false;
};

int main() {
  ParkingMeter meter;
  std::puts(meter.wait_for_payment({}, Clock::now() + 50ms));

  std::stop_source source;
  source.request_stop();
  std::puts(meter.wait_for_payment(source.get_token(), Clock::now() + 1h));

  meter.pay();
  std::puts(meter.wait_for_payment({}, Clock::now() + 1h));
}
