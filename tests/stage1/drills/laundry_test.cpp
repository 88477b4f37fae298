#include "drills/check.hpp"

#include "drills/laundry.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  Laundry laundry(2);
  Counter begun;
  Counter clean;
  Gate may_finish;
  const auto wash_one = [&] {
    laundry.wash_one([&] {
      begun.add();
      may_finish.wait();
      clean.add();
    });
  };
  auto owner = in_background([&] {
    laundry.wait_until_clean();
    expect_equal("The number of clean shirts when wait_until_clean returns", clean.count(), 2);
  });
  auto first = in_background(wash_one);
  auto second = in_background(wash_one);
  auto one_too_many = in_background(wash_one);
  wait_ages();
  expect_equal("The number of shirts being washed at once", begun.count(), 2);
  may_finish.open();
}
