#include "drills/check.hpp"

#include "drills/cash_up.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  Counter begun;
  Counter finished;
  Shop shop([&] {
    expect(begun.add() == 1, "It cashes up more than once.");
    if (maybe("takes long to cash up")) wait_ages();
    finished.add();
  });
  const auto close = [&] {
    shop.close();
    expect(finished.count() == 1, "close returned before the cashing up was done.");
  };
  expect(begun.count() == 0, "It cashes up before anybody has closed it.");
  auto manager = in_background(close);
  auto owner = in_background(close);
  close();
  close();
}
