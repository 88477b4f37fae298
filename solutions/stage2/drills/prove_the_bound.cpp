// A kiln fires pots: kiln(pots, limit, fire) calls fire once a pot, and returns when all are done.
// A right kiln runs `limit` calls at once if there are pots enough, and never more. is_right must
// return true for right kilns in every schedule, and false for each wrong one in some schedule.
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
  int inside = 0;
  int peak = 0;
  std::condition_variable changed;
  kiln(kPots, kLimit, [&] {
    std::unique_lock lock(mutex);
    peak = std::max(peak, ++inside);
    changed.notify_all();
    changed.wait_for(lock, std::chrono::seconds(5), [&] { return peak >= kLimit; });
    changed.wait_for(lock, std::chrono::milliseconds(20), [&] { return peak > kLimit; });
    --inside;
    ++fired;
  });
  return fired == kPots && peak == kLimit;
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
