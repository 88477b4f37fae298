#include "drills/check.hpp"

#include "drills/harvest.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  const int pickers = any_of("pickers", {2, 3});
  const auto locks_for = [&](int apples) {
    Counter begun;
    const std::uint64_t before = explorer::costs().locks;
    const int total = weigh_all(pickers, apples, [&](int apple) {
      begun.add();
      begun.wait_for(pickers);  // so that they must work at the same time
      return apple + 1;
    });
    expect_equal("The total", total, apples * (apples + 1) / 2);
    return explorer::costs().locks - before;
  };
  const std::uint64_t for_few = locks_for(4);
  expect(locks_for(13) <= for_few, "It takes more locks for 13 apples than for 4.");
}
