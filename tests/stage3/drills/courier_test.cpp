#include "drills/check.hpp"

#include "drills/courier.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  Counter asked;
  Counter delivered;
  Counter released;
  Gate more_work;
  const std::function<Errand()> next = [&, owner = this_thread()]() -> Errand {
    expect(this_thread() != owner, "The courier must work on a thread of its own.");
    const int number = asked.add();
    if (number == 2) more_work.wait();
    if (number > 2) return nullptr;
    return [&, parcel = std::shared_ptr<int>(nullptr, [&](std::nullptr_t) { released.add(); })] {
      delivered.add();
    };
  };
  auto courier = hire_courier(next);
  settle();
  expect_equal("The number of errands run", delivered.count(), 1);
  expect(released.count() == 1, "The idle courier still holds what its last errand captured.");
  more_work.open();
  courier.join();
  expect_equal("The number of errands run", delivered.count(), 2);
}
