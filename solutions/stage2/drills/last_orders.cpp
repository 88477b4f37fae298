// take_order waits for an order. It returns false only when the kitchen has closed and every order
// placed before that has been taken.
#include <cassert>
#include <condition_variable>
#include <mutex>
#include <thread>

class Kitchen {
 public:
  void order() {
    const std::lock_guard lock(mutex_);
    ++orders_;
    changed_.notify_one();
  }

  void close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

  bool take_order() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return orders_ > 0 || closed_; });
    if (orders_ == 0) return false;
    --orders_;
    return true;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int orders_ = 0;
  bool closed_ = false;
};

int main() {
  Kitchen kitchen;
  const std::jthread cook([&] { assert(kitchen.take_order()); });
  kitchen.order();
  kitchen.close();
}
