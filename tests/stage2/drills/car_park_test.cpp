#include "drills/check.hpp"

#include "drills/car_park.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  CarPark park(1);
  expect(park.enter({}), "A car was refused although there was a space.");
  const std::stop_source impatience;
  auto impatient = in_background([&] { return park.enter(impatience.get_token()); });
  auto patient = in_background([&] { return park.enter({}); });
  if (maybe("lets the drivers wait")) wait_ages();
  expect(!impatient.done(), "enter returned with neither a space nor a stop.");
  impatience.request_stop();
  settle();
  expect(impatient.done(), "enter still waits, although its token has stopped.");
  expect(!impatient.get(), "A car entered a full car park.");
  park.leave();
  expect(patient.get(), "A driver whose token never stopped gave up.");
}
