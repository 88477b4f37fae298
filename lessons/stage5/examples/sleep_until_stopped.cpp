// One thread sleeps until either of two tokens stops, and then finds out which it was.
#include <condition_variable>
#include <cstdio>
#include <mutex>
#include <stop_token>
#include <thread>

// [sleep]
void sleep_until_stopped(const std::stop_token& stop) {
  std::mutex mutex;
  std::condition_variable_any nobody_notifies;
  std::unique_lock lock(mutex);
  nobody_notifies.wait(lock, stop, [] { return false; });  // only the token can end this
}
// [/sleep]

int main() {
  // [either]
  std::stop_source alarm;
  const std::jthread firefighter([fire = alarm.get_token()](const std::stop_token& shift_over) {
    std::stop_source either;
    const std::stop_callback on_fire(fire, [&] { either.request_stop(); });
    const std::stop_callback on_shift_over(shift_over, [&] { either.request_stop(); });
    sleep_until_stopped(either.get_token());
    std::puts(fire.stop_requested() ? "to the fire" : "a quiet night");
  });
  // [/either]
}
