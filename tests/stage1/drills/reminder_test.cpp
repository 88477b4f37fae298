#include "drills/check.hpp"

#include "drills/reminder.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  Reminder reminder;
  Counter runs;
  Gate may_finish;
  reminder.set([&] { may_finish.wait(); });
  auto slow = in_background([&] { reminder.ring(); });
  settle();
  expect(!slow.done(), "ring returned before its action had.");
  // Neither call may have to wait for the running action.
  reminder.set([&] { runs.add(); });
  auto rival = in_background([&] { reminder.ring(); });
  reminder.ring();
  rival.join();
  may_finish.open();
  slow.join();
  expect_equal("The number of times that one action ran", runs.count(), 1);

  const auto snooze = [&](std::nullptr_t) { reminder.set([&] { runs.add(); }); };
  reminder.set([snoozes_when_destroyed = std::shared_ptr<int>(nullptr, snooze)] {});
  reminder.ring();
  reminder.ring();
  expect_equal("The number of runs of what an action's destructor set", runs.count() - 1, 1);
}
