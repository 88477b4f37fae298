// Everything that a stage's tests are written with. It is precompiled.
#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <exception>
#include <functional>
#include <optional>
#include <ostream>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <system_error>
#include <vector>

#include "explorer/explorer.hpp"
#include "support/background.hpp"
#include "support/parcel.hpp"
#include "support/probes.hpp"
#include "types.hpp"

// A GoogleTest test whose body runs under many schedules. The first failed expectation ends it.
#define SCHEDULED_TEST(Suite, Name)                         \
  static void Suite##_##Name();                             \
  TEST(Suite, Name) { ::support::explore(Suite##_##Name); } \
  static void Suite##_##Name()

namespace workerpool {

void PrintTo(Status status, std::ostream* out);
void PrintTo(Cause cause, std::ostream* out);

}  // namespace workerpool

namespace support {

using namespace std::chrono_literals;
using explorer::pass_time;
using explorer::settle;
using explorer::threads_started;
using explorer::threads_unjoined;
using workerpool::Cause;
using workerpool::Status;
using Numbers = std::vector<int>;

// Long enough to show polling, and any wait that gives up after a while.
inline constexpr auto kAges = 24h * 60;

// More than the round number at which code might cap its threads.
inline constexpr int kManyThreads = 34;

void explore(void (*body)());

// Thrown by jobs. It is no std::exception, since jobs may throw anything.
struct Oddity {
  int number;
};

// Throws an Oddity: a bare one, or one that is also a type which a pool might treat specially.
[[noreturn]] void throw_number(int number);
int number_thrown(const std::exception_ptr& error);  // -1 if it is no Oddity

// Someone else's slow callback may run first, so that the token has long been stopped by the time
// that the tested code's callbacks hear of it.
inline void request_stop_slowly(const std::stop_source& source) {
  const std::stop_callback slow(source.get_token(), [] { explorer::dawdle(); });
  source.request_stop();
}

inline void request_stop(const std::stop_source& source, bool slowly) {
  slowly ? request_stop_slowly(source) : static_cast<void>(source.request_stop());
}

// While it exists the token has stopped, but the callbacks that came before it have not heard.
class UnfinishedStop {
 public:
  explicit UnfinishedStop(const std::stop_source& source)
      : blocker_(source.get_token(), [this] { begun_.open(), may_end_.wait(); }),
        stopper_([source] { source.request_stop(); }) {
    begun_.wait();
  }
  ~UnfinishedStop() { may_end_.open(); }

 private:
  Gate begun_;
  Gate may_end_;
  std::stop_callback<std::function<void()>> blocker_;
  TestThread stopper_;
};

// Stops the source at some moment from now on, or never.
inline TestThread maybe_stop_meanwhile(const std::stop_source& source) {
  return TestThread([source, stops = maybe("lets another thread stop the token meanwhile")] {
    if (stops) source.request_stop();
  });
}

inline void wait_for_stop(const std::stop_token& stop) {
  Gate stopped;
  const std::stop_callback open(stop, [&] { stopped.open(); });
  stopped.wait();
}

inline std::stop_token stopped_token() {
  const std::stop_source source;
  source.request_stop();
  return source.get_token();
}

// G5: lets one of the first `starts` thread starts in `work` fail, a different one each time.
void expect_failed_start_is_clean(int starts, const std::function<void()>& work);

}  // namespace support
