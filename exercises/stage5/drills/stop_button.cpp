// After listen_for_sigterm, SIGTERM no longer ends the process, but makes must_stop true. Any
// thread may ask must_stop at any time. Listening costs no thread.
// Mend the one bug, then run: make drills-stage5 ONLY=stop_button
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <mutex>

std::mutex mutex;
bool pressed = false;

void on_sigterm(int /*number*/) {
  const std::lock_guard lock(mutex);
  pressed = true;
}

bool must_stop() {
  const std::lock_guard lock(mutex);
  return pressed;
}

void listen_for_sigterm() { std::signal(SIGTERM, on_sigterm); }

int main() {
  listen_for_sigterm();
  kill(getpid(), SIGTERM);
  long jobs = 0;
  while (!must_stop()) ++jobs;
  std::printf("Stopped after %ld more jobs\n", jobs);
}
