// Deliberately wrong: the assertion can fail. See it with `make explore`.
#include <atomic>
#include <cassert>
#include <stop_token>
#include <thread>

int main() {
  // [late]
  std::stop_source alarm;
  std::atomic<int> burning_floor = 0;

  const std::jthread warden([&] {
    alarm.request_stop();
    burning_floor = 3;  // wrong: too late for those who have already heard the alarm
  });

  if (alarm.stop_requested()) assert(burning_floor != 0);
  // [/late]
}
