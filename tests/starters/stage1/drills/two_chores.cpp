// do_both runs two chores at the same time, and returns when both are done.
// Mend the one bug, then run: make drills-stage1 ONLY=two_chores
#include <cassert>
#include <functional>
#include <thread>

// A std::thread calls the function that it is given. Meanwhile its creator goes on.
void do_both(const std::function<void()>& first, const std::function<void()>& second) {
  std::thread helper(first);
  second();
}

int main() {
  bool dishes_washed = false;
  bool floor_swept = false;

  do_both([&] { dishes_washed = true; }, [&] { floor_swept = true; });

  assert(dishes_washed);
  assert(floor_swept);
}
