#include "drills/check.hpp"

#include "drills/starting_gun.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  StartingGun gun;
  Counter away;
  const auto sprint = [&] {
    gun.wait();
    away.add();
  };
  auto first = in_background(sprint);
  auto second = in_background(sprint);
  if (maybe("fires much later")) wait_ages();
  expect_equal("The number of false starts", away.count(), 0);
  gun.fire();
  sprint();
}
