#include "drills/check.hpp"

#include "drills/night_shift.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  Counter finished;
  {
    const NightShift shift([&](Logbook& logbook, std::stop_token stop) {
      logbook.push_back(1);
      Gate stopped;
      const std::stop_callback open(stop, [&] { stopped.open(); });
      stopped.wait();
      logbook.push_back(2);
      finished.add();
    });
    if (maybe("lets the shift begin")) settle();
    expect(finished.count() == 0, "The token stopped before the destructor had begun.");
  }
  expect(finished.count() == 1, "The destructor returned before `work` had.");
}
