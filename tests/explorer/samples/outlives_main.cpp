// Expect: pass
// Once main has returned the program is over, so its last thread never gets to fail.
#include <cassert>
#include <thread>

int main() {
  std::thread([] {
    std::this_thread::sleep_for(std::chrono::hours(1));
    assert(false);
  }).detach();
}
