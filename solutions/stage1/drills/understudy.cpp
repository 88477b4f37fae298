// An Understudy waits on a thread of its own, and performs once it has been given its cue. The
// owner always gives the cue before destroying it.
#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <functional>
#include <mutex>
#include <thread>

class Understudy {
 public:
  explicit Understudy(const std::function<void()>& perform)
      : thread_([this, perform] {
          wait_for_cue();
          perform();
        }) {}
  ~Understudy() { thread_.join(); }

  void cue() {
    const std::lock_guard lock(mutex_);
    cued_ = true;
    changed_.notify_one();
  }

 private:
  void wait_for_cue() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return cued_.load(); });
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<bool> cued_ = false;
  std::thread thread_;
};

int main() {
  Understudy understudy([] { std::puts("To be, or not to be"); });
  understudy.cue();
}
