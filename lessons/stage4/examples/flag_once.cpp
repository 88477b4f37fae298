// Deliberately wrong: the assertion can fail. See it with `make explore`.
#include <atomic>
#include <cassert>
#include <thread>

std::atomic<bool> door_locked = false;

// [flag]
std::atomic<bool> claimed = false;

void lock_up() {
  // exchange stores true and returns the old value, so exactly one caller gets past this line.
  if (claimed.exchange(true)) return;  // wrong: the first caller may not have finished
  door_locked = true;
}

void go_home() {
  lock_up();
  assert(door_locked);
}
// [/flag]

int main() {
  const std::jthread colleague(go_home);
  go_home();
}
