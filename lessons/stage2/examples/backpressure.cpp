// How long a sender is held up by a slow receiver, at two capacities. Run it after step 3.
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <thread>

#include "channel.hpp"
#include "measure.hpp"

using namespace std::chrono_literals;
using namespace workerpool;

void time_sends(std::size_t capacity) {
  Channel<int> channel(capacity);
  const std::jthread slow_receiver([&] {
    do {
      std::this_thread::sleep_for(100ms);
    } while (channel.receive());
  });

  const Stopwatch watch;
  std::printf("capacity %zu: the sends return after", capacity);
  for (int number = 0; number < 4; ++number) {
    channel.send(number);
    std::printf(" %3.0f", watch.milliseconds());
  }
  std::puts(" ms");
  channel.close();
}

int main() {
  time_sends(2);
  time_sends(0);
}
