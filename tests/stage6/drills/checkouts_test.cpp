#include "drills/check.hpp"

#include "drills/checkouts.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  Checkouts checkouts;
  Gauge serving;
  Counter begun;
  std::array<Gate, 4> may_finish;
  std::deque<support::TestThread> shoppers;
  for (std::size_t i = 0; i < may_finish.size(); ++i) {
    shoppers.emplace_back([&] {
      checkouts.serve([&] {
        const Gauge::Inside inside(serving);
        may_finish[begun.add() - 1].wait();
      });
    });
  }
  const auto expect_serving = [&](const char* when, int expected) {
    settle();
    expect_equal(when, serving.now(), expected);
  };
  checkouts.resize(1);
  expect_serving("The number being served at one checkout", 1);
  checkouts.resize(3);
  expect_serving("The number being served after growing from 1 to 3", 3);
  checkouts.resize(1);
  may_finish[0].open();
  may_finish[1].open();
  expect_serving("The number being served after shrinking to 1, when two have left", 1);
  may_finish[2].open();
  expect_serving("The number being served when the checkout is free again", 1);
  may_finish[3].open();
}
