#include "drills/check.hpp"

#include "drills/receipt.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  auto receipt = std::make_unique<Receipt>();
  Counter signing;
  auto customer = in_background([&, lent = receipt.get()] {
    if (maybe("signs much later")) wait_ages();
    signing.add();
    lent->sign();
  });
  receipt->wait();
  expect(signing.count() == 1, "wait returned before anybody had signed.");
  receipt.reset();
}
