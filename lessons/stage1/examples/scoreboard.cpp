// One thread sleeps until another has changed something.
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>

// [scoreboard]
class Scoreboard {
 public:
  void score() {
    const std::lock_guard lock(mutex_);
    ++points_;              // change the state under the mutex,
    changed_.notify_all();  // then wake those who wait for it
  }

  void wait_for_points(int target) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return points_ >= target; });
    // Here the mutex is held and the predicate is true.
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int points_ = 0;
};
// [/scoreboard]

int main() {
  Scoreboard board;
  std::thread fan([&] {
    board.wait_for_points(3);
    std::puts("three points!");
  });
  for (int i = 0; i < 3; ++i) board.score();
  fan.join();
}
