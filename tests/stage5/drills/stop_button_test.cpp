#include "drills/check.hpp"
#include "drills/signalled.hpp"

#include "drills/stop_button.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  listen_for_sigterm();
  expect(!must_stop(), "must_stop is true before any signal has come.");

  // The second thread inherits a blocked SIGTERM, so that a handler runs on this one.
  sigset_t sigterm;
  sigset_t before;
  sigemptyset(&sigterm);
  sigaddset(&sigterm, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &sigterm, &before);
  std::thread worker([] {
    while (!must_stop()) std::this_thread::yield();
  });
  pthread_sigmask(SIG_SETMASK, &before, nullptr);

  receive_signal(SIGTERM);
  worker.join();
  expect(must_stop(), "must_stop became false again.");
}
