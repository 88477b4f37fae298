// Each of one or more runners runs on a thread of its own. reopen_roads is called once, after all
// have finished, and then hold_race returns.
// Mend the one bug, then run: make drills-stage3 ONLY=marathon
#include <atomic>
#include <cassert>
#include <functional>
#include <thread>
#include <vector>

void hold_race(int runners, const std::function<void(int)>& run,
               const std::function<void()>& reopen_roads) {
  std::vector<std::jthread> field(runners);
  for (int number = 0; number < runners; ++number) {
    field[number] = std::jthread([&, number] {
      run(number);
      if (number == runners - 1) reopen_roads();
    });
  }
}

int main() {
  std::atomic<int> finished = 0;
  hold_race(
      3, [&](int /*number*/) { ++finished; }, [&] { assert(finished == 3); });
}
