#include "drills/check.hpp"

#include "drills/bakery.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  Bakery bakery;
  Counter served;
  const auto buy = [&] {
    bakery.buy();
    served.add();
  };
  auto first = in_background(buy);
  auto second = in_background(buy);
  auto third = in_background(buy);
  if (maybe("lets the customers wait")) wait_ages();
  bakery.bake();
  bakery.bake();
  settle();
  expect_equal("The number of customers served from two loaves", served.count(), 2);
  bakery.bake();
}
