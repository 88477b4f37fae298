// Expect: assertion
// Races: allowed
// Says: writes a variable that races
#include <cassert>
#include <thread>

int count = 0;

int main() {
  std::thread other([] { ++count; });
  ++count;
  other.join();
  assert(count == 2);
}
