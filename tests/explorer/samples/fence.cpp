// Expect: unsupported
// Says: release and acquire
#include <atomic>
#include <thread>

int message = 0;
std::atomic<bool> sent = false;

int main() {
  const std::jthread sender([] {
    message = 1;
    std::atomic_thread_fence(std::memory_order_release);
    sent.store(true, std::memory_order_relaxed);
  });
  while (!sent.load(std::memory_order_relaxed)) continue;
  std::atomic_thread_fence(std::memory_order_acquire);
  return message - 1;
}
