// A thread's id may be given to another thread once the first has been joined.
#include <cstdio>
#include <thread>

int main() {
  // [ids]
  std::jthread first([] {});
  const std::thread::id old_id = first.get_id();
  first.join();

  const std::jthread second([] {});
  std::puts(second.get_id() == old_id ? "the same id again" : "another id, this time");
  // [/ids]
}
