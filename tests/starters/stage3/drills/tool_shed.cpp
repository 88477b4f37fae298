// borrow lends a tool for as long as `use` runs, and passes on whatever that throws. wait_for_all
// returns when no tool is out.
// Mend the one bug, then run: make drills-stage3 ONLY=tool_shed
#include <condition_variable>
#include <functional>
#include <mutex>
#include <stdexcept>

class ToolShed {
 public:
  void borrow(const std::function<void()>& use) {
    count(+1);
    use();
    count(-1);
  }

  void wait_for_all() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return out_ == 0; });
  }

 private:
  void count(int change) {
    const std::lock_guard lock(mutex_);
    out_ += change;
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  int out_ = 0;
};

int main() {
  ToolShed shed;
  try {
    shed.borrow([] { throw std::runtime_error("the handle broke"); });
  } catch (const std::runtime_error&) {
    shed.wait_for_all();
  }
}
