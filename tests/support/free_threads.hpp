// Tests of what the scheduler cannot control, such as signals. The body runs once, in a watched
// child, on ordinary threads and under TSan. It waits for states, never for a length of time, so
// its verdict does not depend on the machine's load.
#pragma once

#define FREE_TEST(Suite, Name)                                          \
  static void Suite##_##Name();                                         \
  TEST(Suite, Name) { ::support::run_on_free_threads(Suite##_##Name); } \
  static void Suite##_##Name()

namespace support {

// The body starts with no signal blocked, and SIGINT and SIGTERM at their default actions. It must
// leave no thread behind.
void run_on_free_threads(void (*body)());

// Ends the test at once unless `holds`. Any thread may call it.
void require(bool holds, const char* rule, const char* objection);

// Says what the test does next, such as "the destructor runs", in case it hangs or dies there.
void now_testing(const char* rule, const char* what);

enum class SentBy { kill, sigqueue };

// Another process sends the signal to this one. Returns when it has been sent.
void receive_signal(int number, SentBy call = SentBy::kill);

// Like settle(): returns when every other thread waits with no time-out. One that spins or waits
// with a time-out fails the test.
void wait_until_others_sleep();

// Every thread start from now on fails, or works again.
void let_thread_starts_fail(bool fail);

}  // namespace support
