// One thread signs a Receipt, and its owner waits for that. The owner may destroy it as soon as
// wait returns, without knowing whether sign has.
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

class Receipt {
 public:
  void sign() {
    const std::lock_guard lock(mutex_);
    is_signed_ = true;
    changed_.notify_one();
  }

  void wait() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return is_signed_; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool is_signed_ = false;
};

int main() {
  auto receipt = std::make_unique<Receipt>();
  const std::jthread customer(&Receipt::sign, receipt.get());
  receipt->wait();
  receipt.reset();
}
