#include "drills/check.hpp"

#include "drills/ballot_box.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  BallotBox box;
  expect(box.cast(), "A vote was refused before the box was sealed.");
  auto first = in_background([&] { return box.cast(); });
  auto second = in_background([&] { return box.cast(); });
  const int count = box.seal();
  expect(!box.cast(), "A vote was accepted after seal had returned.");
  expect_equal("The count", count, 1 + (first.get() ? 1 : 0) + (second.get() ? 1 : 0));
}
