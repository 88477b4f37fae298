// Two ways to do something once, after several threads have finished.
#include <atomic>
#include <cstdio>
#include <thread>

void tidy_up() { std::puts("  tidying up"); }
void turn_off_lights() { std::puts("  lights off"); }

void with_a_caretaker() {
  // [caretaker]
  std::thread first(tidy_up);
  std::thread second(tidy_up);
  const std::jthread caretaker([&] {
    first.join();
    second.join();
    turn_off_lights();
  });
  // [/caretaker]
}

void with_a_countdown() {
  // [countdown]
  std::atomic<int> inside = 2;  // the full count, before anyone starts
  const auto tidy_and_leave = [&] {
    tidy_up();
    if (inside.fetch_sub(1) == 1) turn_off_lights();  // exactly one thread sees 1
  };
  const std::jthread first(tidy_and_leave);
  const std::jthread second(tidy_and_leave);
  // [/countdown]
}

int main() {
  std::puts("with a caretaker");
  with_a_caretaker();
  std::puts("with a countdown");
  with_a_countdown();
}
