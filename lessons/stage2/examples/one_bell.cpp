// Deliberately wrong: notify_one can wake the wrong side, which ends in a deadlock. See it with
// `make explore`.
#include <condition_variable>
#include <mutex>
#include <thread>

class Shelf {
 public:
  void put_loaf() {
    std::unique_lock lock(mutex_);
    bell_.wait(lock, [this] { return !full_; });
    full_ = true;
    bell_.notify_one();
  }

  void take_loaf() {
    std::unique_lock lock(mutex_);
    bell_.wait(lock, [this] { return full_; });
    full_ = false;
    bell_.notify_one();  // wrong: meant for the baker, but a customer may get it
  }

 private:
  std::mutex mutex_;
  std::condition_variable bell_;
  bool full_ = false;
};

int main() {
  Shelf shelf;
  const std::jthread first_customer([&] { shelf.take_loaf(); });
  const std::jthread second_customer([&] { shelf.take_loaf(); });
  shelf.put_loaf();
  shelf.put_loaf();
}
