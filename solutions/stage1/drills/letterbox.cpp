// One letter is delivered to a Letterbox. collect returns it, and sleeps first if it has not come
// yet.
#include <cassert>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

class Letterbox {
 public:
  void deliver(int letter) {
    const std::lock_guard lock(mutex_);
    letter_ = letter;
    bell_.notify_one();  // wakes a thread that is waiting at this moment, if there is one
  }

  int collect() {
    std::unique_lock lock(mutex_);
    bell_.wait(lock, [this] { return letter_.has_value(); });
    return letter_.value_or(0);
  }

 private:
  std::mutex mutex_;
  std::condition_variable bell_;
  std::optional<int> letter_;
};

int main() {
  Letterbox box;
  std::thread carrier([&] { box.deliver(42); });
  const int letter = box.collect();
  carrier.join();
  assert(letter == 42);
}
