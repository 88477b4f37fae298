#include "drills/check.hpp"

#include "drills/thermometer.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  Thermometer thermometer;
  const int readings = any_of("readings", {0, 1});
  const int degrees = any_of("degrees", {21, 0});
  auto display = in_background([&] {
    if (readings == 1) expect(thermometer.next() == degrees, "The last reading was lost.");
    expect(!thermometer.next(), "next returned a reading that nobody took, or one twice.");
  });
  if (maybe("lets the display wait")) wait_ages();
  if (readings == 1) thermometer.measure(degrees);
  thermometer.switch_off();
}
