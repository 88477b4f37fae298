// After listen_for_sigterm, SIGTERM no longer ends the process, but makes must_stop true. Any
// thread may ask must_stop at any time. Listening costs no thread.
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>

std::atomic<bool> pressed = false;

void on_sigterm(int /*number*/) { pressed = true; }

bool must_stop() { return pressed; }

void listen_for_sigterm() { std::signal(SIGTERM, on_sigterm); }

int main() {
  listen_for_sigterm();
  kill(getpid(), SIGTERM);
  long jobs = 0;
  while (!must_stop()) ++jobs;
  std::printf("Stopped after %ld more jobs\n", jobs);
}
