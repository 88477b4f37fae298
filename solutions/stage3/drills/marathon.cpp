// Each of one or more runners runs on a thread of its own. reopen_roads is called once, after all
// have finished, and then hold_race returns.
#include <atomic>
#include <cassert>
#include <functional>
#include <thread>
#include <vector>

void hold_race(int runners, const std::function<void(int)>& run,
               const std::function<void()>& reopen_roads) {
  std::vector<std::jthread> field(runners);
  for (int number = 0; number < runners; ++number) {
    field[number] = std::jthread(run, number);
  }
  for (std::jthread& runner : field) runner.join();
  reopen_roads();
}

int main() {
  std::atomic<int> finished = 0;
  hold_race(
      3, [&](int /*number*/) { ++finished; }, [&] { assert(finished == 3); });
}
