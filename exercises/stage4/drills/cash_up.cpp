// Any threads may close a Shop, any number of times. It cashes up once, and when any call of close
// returns, that has been done.
// Mend the one bug, then run: make drills-stage4 ONLY=cash_up
#include <atomic>
#include <cassert>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

class Shop {
 public:
  explicit Shop(std::function<void()> cash_up) : cash_up_(std::move(cash_up)) {}

  void close() {
    if (closed_.exchange(true)) return;
    cash_up_();
  }

 private:
  std::function<void()> cash_up_;
  std::atomic<bool> closed_ = false;
};

int main() {
  std::atomic<bool> counted = false;
  Shop shop([&] { counted = true; });
  const std::jthread manager([&] { shop.close(); });
  shop.close();
  assert(counted);
}
