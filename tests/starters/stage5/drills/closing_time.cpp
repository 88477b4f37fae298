// close waits until the last visitor has left, but no longer than `grace` in all. It returns the
// number who are still inside.
// Mend the one bug, then run: make drills-stage5 ONLY=closing_time
#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>

class Museum {
 public:
  explicit Museum(int visitors) : inside_(visitors) {}

  void leave() {
    const std::lock_guard lock(mutex_);
    --inside_;
    left_.notify_all();
  }

  int close(std::chrono::seconds grace) {
    std::unique_lock lock(mutex_);
    while (inside_ > 0) {
      if (left_.wait_for(lock, grace) == std::cv_status::timeout) break;
    }
    return inside_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable left_;
  int inside_;
};

int main() {
  Museum museum(2);
  const std::jthread visitor([&] { museum.leave(); });
  std::printf("%d still inside\n", museum.close(std::chrono::seconds(1)));
}
