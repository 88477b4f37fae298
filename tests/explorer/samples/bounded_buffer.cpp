// Expect: pass
// About 275 steps a schedule: the yardstick for the explorer's speed.
#include <cassert>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

constexpr int kValuesEach = 15;

std::mutex mutex;
std::condition_variable has_room, has_value;
std::deque<int> buffer;
int sum = 0;

void produce() {
  for (int value = 1; value <= kValuesEach; ++value) {
    std::unique_lock lock(mutex);
    has_room.wait(lock, [] { return buffer.size() < 2; });
    buffer.push_back(value);
    has_value.notify_one();
  }
}

void consume() {
  for (int i = 0; i < kValuesEach; ++i) {
    std::unique_lock lock(mutex);
    has_value.wait(lock, [] { return !buffer.empty(); });
    sum += buffer.front();
    buffer.pop_front();
    has_room.notify_one();
  }
}

int main() {
  {
    const std::jthread threads[] = {std::jthread(produce), std::jthread(produce),
                                    std::jthread(consume), std::jthread(consume)};
  }
  assert(sum == kValuesEach * (kValuesEach + 1));
}
