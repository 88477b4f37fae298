// A latch waits for a known number of events, on threads that you cannot join.
#include <array>
#include <cstdio>
#include <latch>
#include <thread>
#include <vector>

int main() {
  // [latch]
  std::array<int, 3> heights{};
  std::latch missing(3);
  const auto climb = [&](int climber) {
    heights[climber] = 1000 * (climber + 1);
    missing.count_down();
  };
  // [/latch]
  std::vector<std::jthread> climbers(3);
  for (int climber = 0; climber < 3; ++climber) climbers[climber] = std::jthread(climb, climber);

  missing.wait();
  std::printf("all are back, from %d, %d and %d m\n", heights[0], heights[1], heights[2]);
}
