#include "drills/check.hpp"

#include "drills/ferry.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  Pier pier;
  Counter aboard;
  Counter turned_away;
  const auto board = [&] { (pier.board() ? aboard : turned_away).add(); };
  std::deque<support::TestThread> passengers;
  for (int i = 0; i < 4; ++i) passengers.emplace_back(board);
  if (maybe("lets the passengers wait")) wait_ages();
  pier.offer_seat();
  expect_equal("The number turned away from an open pier", turned_away.count(), 0);
  pier.close();
  settle();
  expect_equal("The number of passengers on one seat", aboard.count(), 1);
  expect_equal("The number turned away by close", turned_away.count(), 3);
}
