// Deliberately wrong: the porter looks before he says that he is going to sleep.
#include <atomic>
#include <semaphore>
#include <thread>

// [porter]
std::atomic<bool> guest_waits = false;
std::atomic<bool> porter_sleeps = false;
std::binary_semaphore bell(0);

void guest() {
  guest_waits = true;
  if (porter_sleeps) bell.release();  // ringing is slow, so ring only if it is needed
}

void porter() {
  if (guest_waits) return;
  porter_sleeps = true;  // wrong: the guest may have come and looked since the line above
  bell.acquire();
}
// [/porter]

int main() {
  const std::jthread arriving(guest);
  porter();
}
