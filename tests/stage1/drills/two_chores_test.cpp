#include "drills/check.hpp"

#include "drills/two_chores.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  std::array<Gate, 2> may_finish;
  Counter begun;
  const auto chore = [&](int which) {
    return [&, which] {
      begun.add();
      may_finish[which].wait();
    };
  };
  auto call = in_background([&] { do_both(chore(0), chore(1)); });
  settle();
  expect_equal("The number of chores under way at once", begun.count(), 2);
  const int quicker = any_of("the quicker chore", {1, 2}) - 1;
  may_finish[quicker].open();
  settle();
  expect(!call.done(), "do_both returned while a chore was still running.");
  may_finish[1 - quicker].open();
}
