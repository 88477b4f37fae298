#include "drills/check.hpp"

#include "drills/phone_booths.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  Booth north;
  Booth south;
  Counter talking;
  Gate hang_up;
  const auto call = [&] {
    talking.add();
    hang_up.wait();
  };
  auto first = in_background([&] { return north.use(call); });
  auto second = in_background([&] { return north.use(call); });
  settle();
  expect_equal("The number of calls under way in one booth", talking.count(), 1);
  auto third = in_background([&] { return south.use(call); });
  settle();
  expect_equal("The number of calls under way in two booths", talking.count(), 2);
  hang_up.open();
  expect_equal("The sum of the first booth's two counts", first.get() + second.get(), 3);
  expect_equal("The second booth's count", third.get(), 1);
}
