// serve has a cook make the dishes on a second thread, while the caller eats them in order. The
// lift between them holds one dish, so the cook is never far ahead.
// Mend the one bug, then run: make drills-stage3 ONLY=dumbwaiter
#include <condition_variable>
#include <cstdio>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

void serve(int dishes, const std::function<int()>& make, const std::function<void(int)>& eat) {
  std::mutex mutex;
  std::condition_variable changed;
  std::optional<int> lift;

  std::thread cook([&] {
    for (int i = 0; i < dishes; ++i) {
      const int dish = make();
      std::unique_lock lock(mutex);
      changed.wait(lock, [&] { return !lift; });
      lift = dish;
      changed.notify_all();
    }
  });
  cook.join();

  for (int i = 0; i < dishes; ++i) {
    std::unique_lock lock(mutex);
    changed.wait(lock, [&] { return lift.has_value(); });
    const int dish = *std::exchange(lift, std::nullopt);
    changed.notify_all();
    lock.unlock();
    eat(dish);
  }
}

int main() {
  serve(
      3, [] { return 7; }, [](int dish) { std::printf("Dish %d\n", dish); });
}
