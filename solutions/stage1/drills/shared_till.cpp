// Any number of cashiers may use one Till at the same time, and no coin is lost.
#include <cassert>
#include <mutex>
#include <thread>

class Till {
 public:
  void pay_in(int coins) {
    const std::lock_guard lock(mutex_);
    coins_ += coins;
  }

  int total() {
    // Locks the mutex until the closing brace. Only one thread at a time can hold it.
    const std::lock_guard lock(mutex_);
    return coins_;
  }

 private:
  std::mutex mutex_;
  int coins_ = 0;
};

int main() {
  Till till;
  std::thread cashier([&] { till.pay_in(2); });
  till.pay_in(3);
  cashier.join();
  assert(till.total() == 5);
}
