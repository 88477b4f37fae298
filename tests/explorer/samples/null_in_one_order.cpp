// Expect: crash
// Says: null_in_one_order.cpp:11
#include <atomic>
#include <thread>

int value = 1;
std::atomic<int*> pointer = &value;

int main() {
  const std::jthread other([] { pointer = nullptr; });
  return pointer != nullptr ? *pointer.load() - 1 : 0;
}
