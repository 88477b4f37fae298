// Deliberately wrong: a cook can miss that his dish was collected, which ends in a deadlock. See it
// with `make explore`.
#include <condition_variable>
#include <mutex>
#include <thread>

// A kitchen hatch with room for one dish.
class Hatch {
 public:
  // [serve]
  // Should return as soon as this cook's dish has been collected.
  void serve() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !occupied_; });  // wait for my turn
    occupied_ = true;
    changed_.notify_all();
    changed_.wait(lock, [this] { return !occupied_; });  // wrong: whose dish is that?
  }
  // [/serve]

  void collect() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return occupied_; });
    occupied_ = false;
    changed_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool occupied_ = false;
};

int main() {
  Hatch hatch;
  std::jthread first_cook([&] { hatch.serve(); });
  hatch.collect();
  const std::jthread second_cook([&] { hatch.serve(); });
  first_cook.join();  // his dish has been collected, so he should be free to go
  hatch.collect();
}
