// weigh_all has the pickers weigh the apples between them, each on its own thread, and returns the
// sum. The number of times that it takes a lock does not grow with the harvest.
// Mend the one bug, then run: make drills-stage7 ONLY=harvest
#include <cassert>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

int weigh_all(int pickers, int apples, const std::function<int(int)>& weigh) {
  std::mutex mutex;
  int total = 0;
  std::vector<std::thread> crew(pickers);
  for (int picker = 0; picker < pickers; ++picker) {
    crew[picker] = std::thread([&, picker] {
      for (int apple = picker; apple < apples; apple += pickers) {
        const int grams = weigh(apple);
        const std::lock_guard lock(mutex);
        total += grams;
      }
    });
  }
  for (std::thread& picker : crew) picker.join();
  return total;
}

int main() {
  assert(weigh_all(2, 10, [](int /*apple*/) { return 150; }) == 1500);
}
