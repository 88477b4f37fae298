// The sender closes, and the receiver's loop ends. Run it after step 1.
#include <cstdio>
#include <thread>

#include "channel.hpp"

using namespace workerpool;

int main() {
  // [close]
  Channel<int> numbers(2);
  const std::jthread sender([&] {
    for (int number = 1; number <= 5; ++number) numbers.send(number);
    numbers.close();  // only the sender knows that 5 was the last
  });
  for (int number : numbers) std::printf("%d ", number);
  std::puts("and no more");
  // [/close]
}
