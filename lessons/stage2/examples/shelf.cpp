// Waiting on both sides: the baker for space, the customer for bread.
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <thread>

// [shelf]
class Shelf {
 public:
  void put_loaf() {
    std::unique_lock lock(mutex_);
    has_space_.wait(lock, [this] { return loaves_ < kPlaces; });
    ++loaves_;
    has_bread_.notify_one();  // wake the other side
  }

  void take_loaf() {
    std::unique_lock lock(mutex_);
    has_bread_.wait(lock, [this] { return loaves_ > 0; });
    --loaves_;
    has_space_.notify_one();
  }

 private:
  static constexpr int kPlaces = 2;
  std::mutex mutex_;
  std::condition_variable has_space_;  // only bakers wait here
  std::condition_variable has_bread_;  // only customers wait here
  int loaves_ = 0;
};
// [/shelf]

int main() {
  Shelf shelf;
  const std::jthread baker([&] {
    for (int i = 0; i < 5; ++i) shelf.put_loaf();
  });
  for (int i = 0; i < 5; ++i) shelf.take_loaf();
  std::puts("five loaves passed over a shelf for two");
}
