#include "drills/check.hpp"

#include "drills/understudy.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  Counter performances;
  {
    Understudy understudy([&, owner = this_thread()] {
      expect(this_thread() != owner, "It must perform on a thread of its own.");
      performances.add();
    });
    const bool is_slow = maybe("gives the cue much later");
    if (is_slow) wait_ages();
    expect_equal("The number of performances before the cue", performances.count(), 0);
    understudy.cue();
    if (is_slow) {
      settle();
      expect_equal("The number of performances after the cue", performances.count(), 1);
    }
  }
  expect_equal("The number of performances", performances.count(), 1);
}
