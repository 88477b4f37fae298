#include "drills/check.hpp"
#include "stage5/signal_probes.hpp"
#include "support/free_threads.hpp"

#include "drills/night_porter.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  std::atomic<bool> has_ended = false;
  signal_probes::guard_thread_starts(true);
  serve_until_signal([&, caller = std::this_thread::get_id()](std::stop_token stop) {
    expect(std::this_thread::get_id() != caller, "`serve` must run on a thread of its own.");
    support::receive_signal(SIGTERM);
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait(lock, stop, [] { return false; });
    has_ended = true;
  });
  expect(has_ended, "It returned before `serve` had run to its end.");
  sigset_t pending;
  sigpending(&pending);
  expect(sigismember(&pending, SIGTERM) == 0, "It returned without having waited for SIGTERM.");
}
