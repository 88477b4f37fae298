#include "drills/check.hpp"

#include "drills/last_orders.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  Kitchen kitchen;
  Counter cooked;
  const auto cook = [&] {
    while (kitchen.take_order()) expect(cooked.add() <= 2, "More was cooked than ordered.");
  };
  auto first = in_background(cook);
  auto second = in_background(cook);
  if (maybe("lets the cooks wait")) wait_ages();
  kitchen.order();
  kitchen.order();
  kitchen.close();
  first.join();
  second.join();
  expect_equal("The number of orders taken", cooked.count(), 2);

  Kitchen without_cook;
  without_cook.order();
  without_cook.close();
  expect(without_cook.take_order(), "An order placed before close was dropped.");
}
