// Deliberately wrong: the first worker to finish closes, so the assertion can fail. See it with
// `make explore`.
#include <cassert>
#include <mutex>
#include <thread>

std::mutex desk;
bool closed = false;
int reports = 0;

void hand_in_report() {
  const std::lock_guard lock(desk);
  if (!closed) ++reports;  // a closed desk takes nothing
}

void close_desk() {
  const std::lock_guard lock(desk);
  closed = true;
}

int main() {
  std::thread slow(hand_in_report);
  std::thread quick([] {
    hand_in_report();
    close_desk();  // wrong: this worker is done, but is the other?
  });
  quick.join();
  slow.join();
  assert(reports == 2);
}
