#include "drills/check.hpp"

#include "drills/robot.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  Counter ended;
  std::latch constructed(1);
  const bool halts_itself = maybe("lets the task call halt");
  Robot robot([&](Robot& self, std::stop_token stop) {
    constructed.wait();
    if (halts_itself) self.halt();
    Gate stopped;
    const std::stop_callback open(stop, [&] { stopped.open(); });
    stopped.wait();
    ended.add();
  });
  constructed.count_down();
  settle();
  expect_equal("The number of tasks that have seen a stop", ended.count(), halts_itself ? 1 : 0);
  // Another robot's task is no task of this one's, so it must wait.
  Counter supervised;
  Robot supervisor([&](Robot& /*self*/, std::stop_token /*stop*/) {
    robot.halt();
    expect(ended.count() == 1,
           "halt, called by another robot's task, returned before the task had ended.");
    supervised.add();
  });
  supervised.wait_for(1);
}
