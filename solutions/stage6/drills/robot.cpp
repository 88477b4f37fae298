// A Robot runs its task on its own thread. halt stops the token. Called by that task, it then
// returns at once. Called by anyone else (one at a time), it waits for the task to end.
#include <cstdio>
#include <functional>
#include <stop_token>
#include <thread>

class Robot {
 public:
  explicit Robot(const std::function<void(Robot&, std::stop_token)>& task)
      : thread_([this, task] { task(*this, stop_.get_token()); }) {}
  ~Robot() { halt(); }

  void halt() {
    stop_.request_stop();
    if (std::this_thread::get_id() == thread_.get_id()) return;
    if (thread_.joinable()) thread_.join();
  }

 private:
  std::stop_source stop_;
  std::thread thread_;
};

int main() {
  const Robot robot([](Robot& self, std::stop_token /*stop*/) {
    std::puts("Battery low");
    self.halt();
  });
}
