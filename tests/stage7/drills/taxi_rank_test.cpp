#include "drills/check.hpp"

#include "drills/taxi_rank.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  constexpr int kPassengers = 5;
  TaxiRank rank;
  Counter riding;
  std::deque<support::TestThread> passengers;
  for (int i = 0; i < kPassengers; ++i)
    passengers.emplace_back([&] {
      rank.ride();
      riding.add();
    });
  wait_ages();
  const int taxis = any_of("taxis", {1, 2});
  const std::uint64_t before = explorer::costs().wakeups;
  rank.arrive(taxis);
  settle();
  expect_equal("The number of passengers riding", riding.count(), taxis);
  const auto woken = static_cast<long>(explorer::costs().wakeups - before);
  if (woken > taxis) expect_equal("The number of passengers woken", woken, taxis);
  for (int taxi = taxis; taxi < kPassengers; ++taxi) rank.arrive(1);
}
