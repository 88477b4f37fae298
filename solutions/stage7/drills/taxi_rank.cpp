// ride waits for a taxi and takes it. A wake-up costs microseconds, so one taxi wakes at most one
// passenger.
#include <condition_variable>
#include <mutex>
#include <thread>

class TaxiRank {
 public:
  void arrive(int taxis) {
    const std::lock_guard lock(mutex_);
    taxis_ += taxis;
    for (int taxi = 0; taxi < taxis; ++taxi) arrived_.notify_one();
  }

  void ride() {
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, [this] { return taxis_ > 0; });
    --taxis_;
  }

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  int taxis_ = 0;
};

int main() {
  TaxiRank rank;
  const std::jthread first([&] { rank.ride(); });
  const std::jthread second([&] { rank.ride(); });
  rank.arrive(1);
  rank.arrive(1);
}
