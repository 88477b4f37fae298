// An atomic counter gives every caller a different number.
#include <atomic>
#include <cstdio>
#include <thread>

int main() {
  // [draw]
  std::atomic<int> next_ticket = 0;
  const auto draw = [&] {
    const int mine = next_ticket.fetch_add(1);  // returns the value from before the addition
    std::printf("I have ticket %d\n", mine);
  };
  const std::jthread first(draw);
  const std::jthread second(draw);
  // [/draw]
}
