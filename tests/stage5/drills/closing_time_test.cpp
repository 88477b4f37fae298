#include "drills/check.hpp"

#include "drills/closing_time.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  const int visitors = any_of("visitors", {2, 1});
  Museum museum(visitors);
  auto keeper = in_background([&] { return museum.close(60min); });
  pass_time(40min);
  expect(!keeper.done(), "close gave up before the grace period was over.");
  museum.leave();
  settle();
  if (visitors == 1) {
    expect(keeper.done(), "close still waits, although everybody has left.");
  } else {
    pass_time(19min);
    expect(!keeper.done(), "close gave up before the grace period was over.");
    pass_time(2min);
    expect(keeper.done(), "close was given 60 minutes, and still waits after 61.");
  }
  expect_equal("What close returns", keeper.get(), visitors - 1);
}
