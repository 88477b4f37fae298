#include "drills/check.hpp"

#include "drills/oven.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  Counter running;
  Counter ended;
  const Part part = [&](std::stop_token stop) {
    Gate stopped;
    const std::stop_callback open(stop, [&] { stopped.open(); });
    running.add();
    stopped.wait();
    ended.add();
  };
  Oven oven(part, part);
  settle();
  expect_equal("The number of parts running", running.count() - ended.count(), 2);
  oven.switch_off();
  expect_equal("The number of parts that have ended when switch_off returns", ended.count(), 2);
}
