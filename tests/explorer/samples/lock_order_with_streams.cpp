// Expect: deadlock
// Says: lock_order_with_streams.cpp:20 in main
#include <iostream>
#include <mutex>
#include <thread>

std::mutex first;
std::mutex second;

void one_way() {
  const std::lock_guard outer(first);
  const std::lock_guard inner(second);
  std::cout << "one way\n";
}

int main() {
  const std::jthread other(one_way);
  // The other way round.
  const std::lock_guard outer(second);
  const std::lock_guard inner(first);
}
