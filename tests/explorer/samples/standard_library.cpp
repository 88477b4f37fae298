// Expect: pass
// Correct uses of everything that the standard library offers for threads.
#include <atomic>
#include <barrier>
#include <cassert>
#include <future>
#include <latch>
#include <memory>
#include <mutex>
#include <semaphore>
#include <shared_mutex>
#include <stdexcept>
#include <thread>

using namespace std::chrono_literals;

std::atomic<int> locals_alive = 0;

struct Local {
  Local() { ++locals_alive; }
  ~Local() { --locals_alive; }
  int value = 0;
};

thread_local Local local;
std::once_flag once;
std::shared_timed_mutex table;
std::barrier<> barrier(2);
std::atomic<std::shared_ptr<int>> published;
int initialised = 0;

int take_part(int number) {
  local.value = number;
  try {
    std::call_once(once, [] {
      if (++initialised == 1) throw std::runtime_error("the first try fails");
    });
  } catch (const std::runtime_error&) {
    std::this_thread::yield();
  }
  published = std::make_shared<int>(number);
  barrier.arrive_and_wait();
  const std::shared_lock reading(table, 1h);
  assert(reading && initialised == 2 && *published.load() > 0);
  return local.value;
}

void hand_over_an_error() {
  auto failing = std::async(std::launch::async, []() -> int { throw std::logic_error("no"); });
  try {
    failing.get();
    assert(false);
  } catch (const std::logic_error& error) {
    assert(error.what()[0] == 'n');
  }
}

void wait_in_every_way() {
  std::latch latch(1);
  std::binary_semaphore semaphore(0);
  std::atomic<bool> flag = false;
  const std::jthread other([&] {
    latch.wait();
    flag.wait(false);
    semaphore.release();
  });
  latch.count_down();
  const auto start = std::chrono::steady_clock::now();
  assert(!semaphore.try_acquire_for(1h));
  assert(std::promise<void>().get_future().wait_for(1h) == std::future_status::timeout);
  assert(std::chrono::steady_clock::now() - start >= 1h);
  flag = true;
  flag.notify_one();
  semaphore.acquire();
}

// Starts a thread before main does.
auto early = std::async(std::launch::async, take_part, 1);

int main() {
  assert(std::async(std::launch::async, take_part, 2).get() == 2 && early.get() == 1);
  assert(locals_alive == 0);
  hand_over_an_error();
  wait_in_every_way();
}
