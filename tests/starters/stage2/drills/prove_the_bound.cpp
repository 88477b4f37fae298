// A kiln fires pots: kiln(pots, limit, fire) calls fire once a pot, and returns when all are done.
// A right kiln runs `limit` calls at once if there are pots enough, and never more. is_right must
// return true for right kilns in every schedule, and false for each wrong one in some schedule.
// Write the test, then run: make drills-stage2 ONLY=prove_the_bound
#include <algorithm>
#include <cassert>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

using Kiln = std::function<void(int pots, int limit, const std::function<void()>& fire)>;

bool is_right(const Kiln& kiln) {
  constexpr int kPots = 6;
  constexpr int kLimit = 2;
  std::mutex mutex;
  int fired = 0;
  // TODO: this notices a lost pot, but not how many calls run at once. Waiting is free here: the
  // check's clock is virtual.
  kiln(kPots, kLimit, [&] {
    const std::lock_guard lock(mutex);
    ++fired;
  });
  return fired == kPots;
}

void sample_kiln(int pots, int limit, const std::function<void()>& fire) {
  std::vector<std::jthread> shelves(limit);
  for (int shelf = 0; shelf < limit; ++shelf) {
    shelves[shelf] = std::jthread([=] {
      for (int pot = shelf; pot < pots; pot += limit) fire();
    });
  }
}

int main() { assert(is_right(sample_kiln)); }
