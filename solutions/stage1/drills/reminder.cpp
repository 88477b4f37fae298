// ring takes the action that is set, if any, and runs it. Any thread may call set and ring at any
// time, and so may an action or its destructor.
#include <cassert>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

class Reminder {
 public:
  void set(std::function<void()> action) {
    const std::lock_guard lock(mutex_);
    action_.swap(action);
  }

  void ring() {
    std::unique_lock lock(mutex_);
    const std::function<void()> action = std::exchange(action_, nullptr);
    lock.unlock();
    if (action) action();
  }

 private:
  std::mutex mutex_;
  std::function<void()> action_;
};

int main() {
  Reminder reminder;
  bool got_up = false;
  reminder.set([&] { reminder.set([&] { got_up = true; }); });  // snooze
  std::thread clock([&] { reminder.ring(); });
  clock.join();
  reminder.ring();
  assert(got_up);
}
