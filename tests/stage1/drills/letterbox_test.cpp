#include "drills/check.hpp"

#include "drills/letterbox.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  Letterbox early;
  early.deliver(7);
  expect_equal("The letter", early.collect(), 7);

  Letterbox late;
  auto reader = in_background([&] { return late.collect(); });
  if (maybe("delivers much later")) wait_ages();
  late.deliver(8);
  expect_equal("The letter", reader.get(), 8);
}
