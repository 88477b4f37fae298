// Deliberately wrong: a data race. See it with `make run`.
#include <cstdio>
#include <thread>

// [race]
int visitors = 0;

void count_visitors() {
  for (int i = 0; i < 1000; ++i) ++visitors;
}

int main() {
  std::thread north_door(count_visitors);
  std::thread south_door(count_visitors);
  north_door.join();
  south_door.join();
  std::printf("%d visitors\n", visitors);
}
// [/race]
