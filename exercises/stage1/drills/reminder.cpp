// ring takes the action that is set, if any, and runs it. Any thread may call set and ring at any
// time, and so may an action or its destructor.
// Mend the one bug, then run: make drills-stage1 ONLY=reminder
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
    const std::lock_guard lock(mutex_);
    if (action_) action_();
    action_ = nullptr;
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
