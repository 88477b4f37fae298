// Something happens once, and nobody goes on before it has.
#include <cassert>
#include <cstdio>
#include <mutex>
#include <thread>

bool door_locked = false;

// [once]
std::once_flag locking;

void lock_up() {
  std::call_once(locking, [] { door_locked = true; });
}
// [/once]

void go_home() {
  lock_up();
  assert(door_locked);
  std::puts("the door is locked");
}

int main() {
  const std::jthread colleague(go_home);
  go_home();
}
