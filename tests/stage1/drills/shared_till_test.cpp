#include "drills/check.hpp"

#include "drills/shared_till.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  Till till;
  auto first = in_background([&] { till.pay_in(1); });
  auto second = in_background([&] { till.pay_in(2); });
  till.pay_in(4);
  expect(till.total() >= 4, "total() leaves out coins that this very thread has paid in.");
  first.join();
  second.join();
  expect_equal("total()", till.total(), 7);
}
