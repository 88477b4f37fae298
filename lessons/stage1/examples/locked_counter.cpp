// A counter that any number of threads may use at once.
#include <cstdio>
#include <mutex>
#include <thread>

// [counter]
class Counter {
 public:
  void add_one() {
    const std::lock_guard lock(mutex_);  // locks here, unlocks at the closing brace
    ++count_;
  }

  int value() const {
    const std::lock_guard lock(mutex_);  // reading needs the lock too
    return count_;
  }

 private:
  mutable std::mutex mutex_;  // mutable, so that a const function can lock it
  int count_ = 0;
};
// [/counter]

int main() {
  Counter visitors;
  const auto count_visitors = [&] {
    for (int i = 0; i < 1000; ++i) visitors.add_one();
  };
  std::thread north_door(count_visitors);
  std::thread south_door(count_visitors);
  north_door.join();
  south_door.join();
  std::printf("%d visitors\n", visitors.value());
}
