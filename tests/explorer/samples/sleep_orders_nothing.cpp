// Expect: assertion
#include <atomic>
#include <cassert>
#include <thread>

int main() {
  std::atomic<bool> done = false;
  const std::jthread other([&] { done = true; });
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  assert(done);
}
