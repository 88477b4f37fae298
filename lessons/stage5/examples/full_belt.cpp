// Deliberately wrong: a wait for room cannot see the stop, which ends in a deadlock. See it with
// `make explore`.
#include <atomic>
#include <semaphore>
#include <thread>

std::binary_semaphore room_on_belt(0);  // the belt is full, and nobody is taking crates off it
std::atomic<bool> end_of_shift = false;

void load_crates() {
  while (!end_of_shift) {
    room_on_belt.acquire();  // wrong: while it waits here, nobody looks at the flag
  }
}

int main() {
  std::thread loader(load_crates);
  end_of_shift = true;
  loader.join();
}
