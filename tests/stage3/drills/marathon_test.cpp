#include "drills/check.hpp"

#include "drills/marathon.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  const int runners = any_of("runners", {2, 3, 1});
  Counter started;
  Log finished;
  Counter reopenings;
  hold_race(
      runners,
      [&](int number) {
        started.add();
        started.wait_for(runners);
        finished.add(number);
      },
      [&] {
        expect_equal("The number of runners home when the roads reopen", finished.distinct(),
                     runners);
        reopenings.add();
      });
  expect_equal("The number of reopenings", reopenings.count(), 1);
}
