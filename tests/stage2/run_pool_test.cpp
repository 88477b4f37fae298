#include <numeric>

#include "stage2/run_pool_api.hpp"
#include "support/testing.hpp"

using api::run_pool;
using std::stop_token;
using workerpool::Cancelled;
using namespace support;

static int times_ten(int input, const stop_token& /*stop*/) { return input * 10; }

SCHEDULED_TEST(RunPool, OutputsAreInInputOrder) {
  Log processed;
  const Numbers outputs =
      run_pool({3, 1, 2, 1}, any_of("limit", {1, 2, 3, 9}), [&](int input, const stop_token&) {
        processed.add(input);
        return input * 10;
      });
  EXPECT_EQ(outputs, Numbers({30, 10, 20, 10}));
  EXPECT_EQ(processed.sorted(), Numbers({1, 1, 2, 3}));
  EXPECT_EQ(threads_unjoined(), 0U);
  EXPECT_EQ(run_pool({}, 2, times_ten), Numbers());
}

SCHEDULED_TEST(RunPool, OutputsMayBeBools) {
  const auto is_odd = [](int input, const stop_token&) {
    explorer::allow_switch();
    return input % 2 == 1;
  };
  EXPECT_EQ(api::run_pool_for_bools({1, 2, 3, 5}, 2, is_odd),
            std::vector<bool>({true, false, true, true}));
}

SCHEDULED_TEST(RunPool, RunsExactlyLimitCalls) {
  const int limit = any_of("limit", {1, 2, 3, 5});
  Gauge running;
  Gate gate;
  auto batch = in_background([&] {
    return run_pool(Numbers(limit + 2, 1), limit, [&](int input, const stop_token&) {
      const Gauge::Inside inside(running);
      gate.wait();
      return input;
    });
  });
  settle();
  EXPECT_EQ(running.now(), limit);
  gate.open();
  batch.get();
  EXPECT_EQ(running.peak(), limit);
  EXPECT_LE(threads_started(), static_cast<std::size_t>(limit));
}

static void expect_no_input_held_up(int inputs, int slow_input) {
  Numbers numbers(inputs);
  std::iota(numbers.begin(), numbers.end(), 0);
  Counter finished;
  const Numbers outputs = run_pool(numbers, 2, [&](int input, const stop_token&) {
    if (input == slow_input) {
      pass_time(kAges);
      EXPECT_EQ(finished.count(), inputs - 1) << "The free worker must take all other inputs.";
    }
    finished.add();
    return input;
  });
  EXPECT_TRUE(outputs == numbers);
}

SCHEDULED_TEST(RunPool, ASlowInputHoldsUpNoOther) {
  const int inputs = any_of("inputs", {4, 9});
  expect_no_input_held_up(inputs, static_cast<int>(explorer::draw(4)));
}

SCHEDULED_TEST(RunPool, KeepsTheRulesAtScale) {
  expect_no_input_held_up(1100, 0);
  expect_no_input_held_up(1100, 601);
  // Neighbouring outputs come from different threads, all along a word of a vector<bool>.
  Counter calls;
  api::run_pool_for_bools(Numbers(80), 2, [&](int, const stop_token&) {
    calls.wait_for((calls.add() + 1) / 2 * 2);
    return true;
  });
  // Each call waits for all the others, so all must run at once.
  Counter started;
  run_pool(Numbers(kManyThreads), kManyThreads, [&](int input, const stop_token&) {
    started.add();
    started.wait_for(kManyThreads);
    return input;
  });
}

SCHEDULED_TEST(RunPool, RethrowsTheFirstErrorInInputOrder) {
  const int first_to_throw = any_of("the first input to throw", {1, 2});
  Log processed;
  int rethrown = 0;
  try {
    run_pool({1, 2, 3, 4}, any_of("limit", {1, 2, 3}), [&](int input, const stop_token& stop) {
      processed.add(input);
      EXPECT_FALSE(stop.stop_requested()) << "An error does not cancel the other calls.";
      if (input == first_to_throw || input == 3) throw_number(input);
      return input;
    });
  } catch (...) {
    rethrown = number_thrown(std::current_exception());
  }
  EXPECT_EQ(rethrown, first_to_throw);
  EXPECT_EQ(processed.sorted(), Numbers({1, 2, 3, 4}));
}

SCHEDULED_TEST(RunPool, AStoppedTokenStartsNothing) {
  Counter started;
  const auto process = [&](int, const stop_token&) { return started.add(); };
  EXPECT_THROW(run_pool({1, 2}, 2, process, stopped_token()), Cancelled);
  EXPECT_EQ(started.count(), 0);
  EXPECT_THROW(run_pool({}, 2, process, stopped_token()), Cancelled);
}

SCHEDULED_TEST(RunPool, AStopReachesRunningCalls) {
  const std::stop_source source;
  const bool throws = maybe("lets the calls throw when stopped");
  Counter started;
  Gate gate;
  const auto process = [&](int input, const stop_token& stop) {
    started.add();
    wait_for_stop(stop);
    gate.wait();
    if (throws) throw_number(input);
    return input;
  };
  const TestThread batch([&] {
    EXPECT_THROW(run_pool({1, 2, 3, 4, 5, 6, 7}, 2, process, source.get_token()), Cancelled);
  });
  pass_time(kAges);
  source.request_stop();
  if (maybe("lets the calls take their time")) {
    pass_time(kAges);
    EXPECT_FALSE(batch.done()) << "Calls are still running.";
  }
  gate.open();
  settle();
  EXPECT_TRUE(batch.done());
  EXPECT_LE(started.count(), 4) << "After a stop each worker starts at most one more input.";
}

SCHEDULED_TEST(RunPool, ErrorsAndStopsWorkInAnyBatch) {
  const Numbers many(1100);
  Counter started;
  const auto throws = [&](int, const stop_token&) -> int { throw Oddity{started.add()}; };
  EXPECT_THROW(run_pool(many, 2, throws), Oddity);
  EXPECT_EQ(started.count(), 1100) << "When calls throw, the others still run.";

  for (const bool gives_bools : {false, true}) {
    const std::stop_source source;
    Counter calls;
    const auto stops = [&](int, const stop_token&) {
      return calls.add() == 2 && source.request_stop();
    };
    if (gives_bools) {
      EXPECT_THROW(api::run_pool_for_bools(many, 1, stops, source.get_token()), Cancelled);
    } else {
      EXPECT_THROW(run_pool(many, 1, stops, source.get_token()), Cancelled);
    }
    // The caller may be a worker too.
    EXPECT_LE(calls.count(), 4) << "After a stop each worker starts at most one more input.";
  }

  // The stop comes when one worker has long been doing the share of another, which is held up.
  const std::stop_source source;
  Counter calls;
  const auto stops_late = [&](int, const stop_token& stop) {
    const int call = calls.add();
    if (call == 1) wait_for_stop(stop);
    return call == 75 && source.request_stop();
  };
  EXPECT_THROW(run_pool(Numbers(100), 2, stops_late, source.get_token()), Cancelled);
  EXPECT_LE(calls.count(), 75 + 3) << "After a stop each worker starts at most one more input.";
}

SCHEDULED_TEST(RunPool, BatchesAreIndependent) {
  const std::stop_source source;
  const TestThread cancelled_batch([&] {
    const auto stop_it = [&](int, const stop_token&) { return source.request_stop() ? 1 : 0; };
    EXPECT_THROW(run_pool({1, 2}, 1, stop_it, source.get_token()), Cancelled);
    EXPECT_EQ(run_pool({1}, 1, times_ten), Numbers({10})) << "An earlier stop must not linger.";
  });
  const auto nested = [](int input, const stop_token&) {
    Counter started;
    const auto meet = [&](int inner, const stop_token&) {
      started.add();
      started.wait_for(2);
      return inner * 10;
    };
    return run_pool({input, 0}, 2, meet).at(0);
  };
  EXPECT_EQ(run_pool({1, 2}, 2, nested), Numbers({10, 20}));

  const auto throws = [](int input, const stop_token&) -> int { throw Oddity{input}; };
  const auto hides_an_error = [&](int input, const stop_token&) {
    if (input == 1) throw std::runtime_error("the outer error");
    EXPECT_THROW(run_pool({5}, 1, throws), Oddity);
    return input;
  };
  EXPECT_THROW(run_pool({1, 2}, 1, hides_an_error), std::runtime_error);
}

SCHEDULED_TEST(RunPool, RejectsALimitOfZero) {
  EXPECT_THROW(run_pool({1}, 0, times_ten), std::invalid_argument);
  EXPECT_THROW(run_pool({}, 0, times_ten), std::invalid_argument);
  EXPECT_THROW(run_pool({}, 0, times_ten, stopped_token()), std::invalid_argument);
  EXPECT_THROW(run_pool({1}, 0, times_ten, stopped_token()), std::invalid_argument);
}

SCHEDULED_TEST(RunPool, SurvivesAFailedStart) {
  const bool throws = maybe("lets the calls throw");
  expect_failed_start_is_clean(3, [&] {
    try {
      run_pool({1, 2, 3, 4, 5}, 3, [&](int input, const stop_token&) {
        if (throws) throw Oddity{input};
        return input;
      });
    } catch (const Oddity&) {
      return;
    }
  });
}
