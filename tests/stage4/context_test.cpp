#include "stage4/context_api.hpp"
#include "support/testing.hpp"

using api::Context;
using Clock = std::chrono::steady_clock;
using namespace support;

// Step 1: context and cause

SCHEDULED_TEST(Context, CancelStopsTheToken) {
  const std::stop_source parent;
  Context context(maybe("gives it a parent") ? parent.get_token() : std::stop_token());
  const std::stop_token token = context.token();
  EXPECT_FALSE(token.stop_requested());
  EXPECT_EQ(context.cause(), Cause::none);
  context.cancel();
  EXPECT_TRUE(token.stop_requested());
  EXPECT_EQ(context.cause(), Cause::cancelled);
  EXPECT_EQ(threads_started(), 0U) << "Only a time-out may cost a thread.";
}

SCHEDULED_TEST(Context, TheParentStopsIt) {
  const std::stop_source parent;
  const Context child(parent.get_token());
  const Context grandchild(child.token());
  parent.request_stop();
  settle();
  EXPECT_TRUE(grandchild.token().stop_requested());
  EXPECT_EQ(grandchild.cause(), Cause::cancelled);

  const Context late(parent.get_token());
  EXPECT_TRUE(late.token().stop_requested());
  EXPECT_EQ(late.cause(), Cause::cancelled);
}

SCHEDULED_TEST(Context, DestructionStopsIt) {
  const std::stop_source parent;
  std::stop_token token;
  Cause seen = Cause::none;
  std::optional<std::stop_callback<std::function<void()>>> callback;
  {
    const Context context(parent.get_token());
    token = context.token();
    callback.emplace(token, [&] { seen = context.cause(); });
  }
  EXPECT_TRUE(token.stop_requested());
  EXPECT_EQ(seen, Cause::cancelled);
  parent.request_stop();
}

SCHEDULED_TEST(Context, TheParentMayStopAtAnyMoment) {
  const std::stop_source parent;
  const TestThread stopper([&] { parent.request_stop(); });
  const Context context(parent.get_token());
}

SCHEDULED_TEST(Context, WhoeverSeesTheStopSeesACause) {
  const std::stop_source parent;
  Context context(parent.get_token());
  const std::stop_callback callback(context.token(),
                                    [&] { EXPECT_EQ(context.cause(), Cause::cancelled); });
  const bool by_parent = maybe("will stop the parent");
  const TestThread stopper(
      [&] { by_parent ? static_cast<void>(parent.request_stop()) : context.cancel(); });
  if (context.token().stop_requested()) {
    EXPECT_EQ(context.cause(), Cause::cancelled);
  }
}

SCHEDULED_TEST(Context, EveryCancelReturnsStopped) {
  const std::stop_source parent;
  Context context(parent.get_token());
  const auto cancel = [&] {
    context.cancel();
    EXPECT_TRUE(context.token().stop_requested());
  };
  const std::stop_callback from_a_callback(context.token(), cancel);
  std::optional<UnfinishedStop> unfinished;
  if (maybe("begins to stop the parent")) unfinished.emplace(parent);
  const TestThread first(cancel);
  const TestThread second(cancel);
}

SCHEDULED_TEST(Context, ContextsAreIndependent) {
  const std::stop_source parent;
  Context first(parent.get_token());
  Context second(parent.get_token());
  const Context third(parent.get_token());
  const std::stop_callback chain(first.token(), [&] {
    EXPECT_EQ(second.cause(), Cause::none);
    second.cancel();
  });
  first.cancel();
  EXPECT_TRUE(second.token().stop_requested());
  EXPECT_FALSE(third.token().stop_requested());
  EXPECT_EQ(third.cause(), Cause::none);
}

static void expect_callbacks_may_cancel(Context& first, Context& second,
                                        const std::function<void()>& stop_both) {
  const std::stop_callback one_way(first.token(), [&] { second.cancel(), second.cause(); });
  const std::stop_callback other_way(second.token(), [&] { first.cancel(), first.cause(); });
  stop_both();
  settle();
}

SCHEDULED_TEST(Context, CallbacksMayCancelEachOther) {
  const std::array<std::stop_source, 2> parents;
  Context first(parents[0].get_token());
  Context second(parents[1].get_token());
  const bool by_parents = maybe("will stop their parents");
  expect_callbacks_may_cancel(first, second, [&] {
    const TestThread other([&] { by_parents ? request_stop(parents[1], false) : second.cancel(); });
    by_parents ? request_stop(parents[0], false) : first.cancel();
  });
}

// Step 2: time-outs

SCHEDULED_TEST(Context, TheTimeOutFiresOnTime) {
  constexpr std::array<Clock::duration, 5> kTimeouts = {1h, 1ns, 1500us, 2s + 999'999'999ns, kAges};
  const Clock::duration timeout = kTimeouts[explorer::draw(kTimeouts.size())];
  const Clock::time_point deadline = Clock::now() + timeout;
  const Context context({}, timeout);
  const std::stop_callback callback(context.token(), [&] {
    EXPECT_TRUE(Clock::now() >= deadline) << "The time-out fired early.";
    EXPECT_EQ(context.cause(), Cause::deadline_exceeded);
  });
  if (maybe("sets the wall clock forward")) settle(), explorer::shift_wall_clock(24h);
  // Spurious wake-ups along the way must neither end the wait nor start it afresh.
  for (int i = 0; i < 4; ++i) pass_time(timeout / 4);
  pass_time(1s);
  EXPECT_TRUE(context.token().stop_requested()) << "The deadline passed a second ago.";
  EXPECT_LE(threads_started(), 1U);
}

SCHEDULED_TEST(Context, APastDeadlineStopsItAtOnce) {
  for (const Clock::duration timeout : {0ns, -1ns, Clock::duration::min()}) {
    const Context context({}, timeout);
    EXPECT_TRUE(context.token().stop_requested());
    EXPECT_EQ(context.cause(), Cause::deadline_exceeded);
  }
  for (const Clock::duration timeout : {0ns, -1ns, 1ns, Clock::duration::max()}) {
    const Context context(stopped_token(), timeout);
    EXPECT_TRUE(context.token().stop_requested());
    EXPECT_EQ(context.cause(), Cause::cancelled) << "The parent comes first.";
  }
}

SCHEDULED_TEST(Context, AnEndlessTimeOutNeverFires) {
  constexpr int kAgesInThreeYears = 19;
  const Clock::duration room = Clock::time_point::max() - Clock::now();
  const std::array timeouts = {
      Clock::duration::max(), Clock::duration::max() - 1ns, room + 1ns, room, room - 1h,
      room - 24h * 365 * 10};
  const std::stop_source parent;
  const Context context(parent.get_token(), timeouts[explorer::draw(timeouts.size())]);
  const Context distant({}, kAgesInThreeYears * kAges + 1h);
  for (int i = 0; i < kAgesInThreeYears; ++i) pass_time(kAges);
  EXPECT_FALSE(distant.token().stop_requested()) << "A time-out of three years fired early.";
  pass_time(2h);
  EXPECT_TRUE(distant.token().stop_requested()) << "Three years are within the clock's range.";
  EXPECT_FALSE(context.token().stop_requested());
  EXPECT_EQ(context.cause(), Cause::none);
  if (maybe("stops the parent")) {
    parent.request_stop();
    settle();
    EXPECT_EQ(context.cause(), Cause::cancelled);
  }
}

SCHEDULED_TEST(Context, TheFirstCauseStays) {
  const std::stop_source parent;
  Context expired(parent.get_token(), 1h);
  Context cancelled({}, 1h);
  const Context orphaned(parent.get_token(), 3h);
  cancelled.cancel();
  pass_time(2h);
  EXPECT_EQ(orphaned.cause(), Cause::none);
  expired.cancel();
  parent.request_stop();
  pass_time(2h);
  EXPECT_EQ(expired.cause(), Cause::deadline_exceeded);
  EXPECT_EQ(cancelled.cause(), Cause::cancelled);
  EXPECT_EQ(orphaned.cause(), Cause::cancelled);
}

SCHEDULED_TEST(Context, TimeOutsAreIndependent) {
  Context first({}, 1h);
  Context second({}, 1h);
  const Context child(first.token());
  expect_callbacks_may_cancel(first, second, [] { pass_time(2h); });
  EXPECT_EQ(child.cause(), Cause::cancelled)
      << "A parent's stop is `cancelled`, whatever its cause.";

  Gate gate;
  const Context slow({}, 1h);
  const Context later({}, 2h);
  const std::stop_callback dawdles(slow.token(), [&] {
    const Context temporary({}, kAges);
    gate.wait();
  });
  pass_time(3h);
  EXPECT_TRUE(later.token().stop_requested()) << "Another context's callback must not hold it up.";
  gate.open();
}

SCHEDULED_TEST(Context, DestructorDoesNotWaitForTheDeadline) {
  const Clock::time_point start = Clock::now();
  const std::stop_source parent;
  std::optional<std::stop_callback<std::function<void()>>> callback;
  {
    Context context(parent.get_token(), 1h);
    callback.emplace(context.token(), [&] {
      explorer::dawdle();
      EXPECT_EQ(context.cause(), Cause::cancelled) << "The deadline has not passed.";
    });
    if (maybe("lets the timer fall asleep")) settle();
    const int before = any_of("first (0 nothing, 1 cancel, 2 the parent's stop)", {0, 0, 1, 2});
    if (before == 1) context.cancel();
    if (before == 2) parent.request_stop();
  }
  EXPECT_TRUE(Clock::now() - start < 1s) << "The destructor must wake the timer.";
  EXPECT_EQ(threads_unjoined(), 0U);
}

// Step 5: when a thread cannot start

SCHEDULED_TEST(Context, SurvivesAFailedStart) {
  const std::stop_source parent;
  const TestThread stopper = maybe_stop_meanwhile(parent);
  expect_failed_start_is_clean(1, [&] { const Context context(parent.get_token(), 1h); });
  parent.request_stop();
}
