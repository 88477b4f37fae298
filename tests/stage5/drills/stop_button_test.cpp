#include "drills/check.hpp"
#include "stage5/signal_probes.hpp"
#include "support/free_threads.hpp"

#include "drills/stop_button.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  listen_for_sigterm();
  signal_probes::watch_handlers();
  expect(!must_stop(), "must_stop is true before any signal has come.");

  // The second thread inherits a blocked SIGTERM, so that a handler runs on this one.
  sigset_t sigterm;
  sigset_t before;
  sigemptyset(&sigterm);
  sigaddset(&sigterm, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &sigterm, &before);
  std::thread worker([] { must_stop(); });
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  support::wait_until_others_sleep();

  // Joined only afterwards, so that TSan judges the worker's asking against the handler.
  support::receive_signal(SIGTERM);
  worker.join();
  expect(must_stop(), "must_stop is false after SIGTERM.");
  expect(must_stop(), "must_stop has become false again.");
}
