// Expect: crash
// Says: destroyed without a join
#include <thread>

int main() {
  const std::thread forgotten([] {});
}
