// carry_all carries every box once. It leaves one core to the caller, and starts a thread for each
// of the others, but always at least one. `cores` is 0 where the system cannot tell.
// Mend the one bug, then run: make drills-stage1 ONLY=movers
#include <algorithm>
#include <atomic>
#include <cassert>
#include <functional>
#include <thread>
#include <vector>

void carry_all(int cores, int boxes, const std::function<void(int)>& carry) {
  const int count = cores - 1;
  std::vector<std::jthread> movers;  // a jthread joins when it is destroyed
  while (std::ssize(movers) < count) {
    movers.emplace_back([&, first = static_cast<int>(movers.size())] {
      for (int box = first; box < boxes; box += count) carry(box);
    });
  }
}

int main() {
  std::atomic<int> carried = 0;
  const int cores = 1;  // what std::thread::hardware_concurrency() says on a small server
  carry_all(cores, 10, [&](int /*box*/) { ++carried; });
  assert(carried == 10);
}
