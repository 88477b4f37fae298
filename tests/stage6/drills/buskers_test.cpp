#include "drills/check.hpp"

#include "drills/buskers.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  Log stopped;
  Counter gone;
  Gate song_ends;
  auto street = std::make_unique<Street>();
  for (const int busker : {1, 2, 3}) {
    street->hire([&, busker](std::stop_token stop) {
      Gate asked;
      const std::stop_callback open(stop, [&] { asked.open(); });
      asked.wait();
      stopped.add(busker);
      song_ends.wait();
      gone.add();
    });
  }
  street->dismiss_newest();
  street->dismiss_newest();
  settle();
  expect(stopped.sorted() == std::vector{2, 3}, "Two dismissals must stop the newest two buskers.");
  song_ends.open();
  street.reset();
  expect_equal("The number of buskers gone when the destructor returns", gone.count(), 3);
}
