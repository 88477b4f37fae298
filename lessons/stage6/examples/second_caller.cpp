// Deliberately wrong: the second caller of `close_shop` does not wait.
#include <atomic>
#include <cassert>
#include <thread>

int main() {
  // [shop]
  std::atomic<bool> oven_is_off = false;
  std::jthread baker([&] { oven_is_off = true; });

  std::atomic<bool> closing = false;
  const auto close_shop = [&] {
    if (!closing.exchange(true)) baker.join();  // wrong: the other caller goes straight on
    assert(oven_is_off);
  };
  const std::jthread owner(close_shop);
  close_shop();
  // [/shop]
}
