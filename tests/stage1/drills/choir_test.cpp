#include "drills/check.hpp"

#include "drills/choir.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  Counter singing;
  const int starts = any_of("threads that can start", {2, 1, 0, 3});
  explorer::fail_thread_start(starts, maybe("fails every later start too"));
  bool threw = false;
  try {
    sing_together(3, [&] {
      singing.add();
      singing.wait_for(3);
    });
  } catch (const std::system_error&) {
    threw = true;
  }
  expect(threw == explorer::restore_thread_starts(),
         "A failed start, and nothing else, must reach the caller as std::system_error.");
  expect_equal("The number of voices that sang", singing.count(), starts == 3 ? 3 : 0);
  expect_equal("The number of threads not yet joined", threads_unjoined(), 0);
}
