// Deliberately wrong: a cancelled waiter swallows a notify_one, which ends in a deadlock. See it
// with `make explore`.
#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <thread>

class TaxiRank {
 public:
  void add_taxi() {
    const std::lock_guard lock(mutex_);
    ++taxis_;
    has_taxi_.notify_one();
  }

  // [take]
  bool take_taxi(std::stop_token stop) {
    std::unique_lock lock(mutex_);
    has_taxi_.wait(lock, stop, [this] { return taxis_ > 0; });
    if (stop.stop_requested()) return false;  // wrong: we may be the one who was woken
    --taxis_;
    return true;
  }
  // [/take]

 private:
  std::mutex mutex_;
  std::condition_variable_any has_taxi_;
  int taxis_ = 0;
};

int main() {
  TaxiRank rank;
  std::stop_source source;
  const std::jthread hasty([&] {
    // The taxi comes back, so there is always one for the patient passenger.
    if (rank.take_taxi(source.get_token())) rank.add_taxi();
  });
  const std::jthread patient([&] { rank.take_taxi({}); });
  rank.add_taxi();
  source.request_stop();
}
