// Expect: data-race
// Says: racy_count.cpp:8
#include <thread>

int count = 0;

int main() {
  const std::jthread other([] { ++count; });
  ++count;
}
