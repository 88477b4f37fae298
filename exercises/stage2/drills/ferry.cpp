// board waits for a seat and takes it. Once the pier has closed and no seat is left, it returns
// false, to those who are waiting too.
// Mend the one bug, then run: make drills-stage2 ONLY=ferry
#include <condition_variable>
#include <mutex>
#include <thread>

class Pier {
 public:
  void offer_seat() {
    const std::lock_guard lock(mutex_);
    ++seats_;
    changed_.notify_one();
  }

  void close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    changed_.notify_one();
  }

  bool board() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return seats_ > 0 || closed_; });
    if (seats_ == 0) return false;
    --seats_;
    return true;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  int seats_ = 0;
  bool closed_ = false;
};

int main() {
  Pier pier;
  const std::jthread first([&] { pier.board(); });
  const std::jthread second([&] { pier.board(); });
  pier.close();
}
