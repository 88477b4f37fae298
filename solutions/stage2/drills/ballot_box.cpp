// seal ends the voting and returns the count. Each vote for which cast returns true is in that
// count, and no other.
#include <atomic>
#include <cassert>
#include <mutex>
#include <thread>

class BallotBox {
 public:
  bool cast() {
    const std::lock_guard lock(mutex_);
    if (sealed_) return false;
    ++votes_;
    return true;
  }

  int seal() {
    const std::lock_guard lock(mutex_);
    sealed_ = true;
    return votes_;
  }

 private:
  std::mutex mutex_;
  std::atomic<bool> sealed_ = false;
  int votes_ = 0;
};

int main() {
  BallotBox box;
  bool accepted = false;
  std::thread voter([&] { accepted = box.cast(); });
  const int count = box.seal();
  voter.join();
  assert(count == (accepted ? 1 : 0));
}
