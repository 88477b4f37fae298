// One test a rule, on plain threads: the yardstick of `make bench ONLY=loop`. It grades nobody.
#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <stdexcept>
#include <thread>
#include <vector>

#include "naive_pool.hpp"

using workerpool::NaivePool;

TEST(NaivePool, N1RunsAsManyJobsAtOnceAsItHasWorkers) {
  std::latch together(3);
  std::atomic<int> met = 0;
  NaivePool pool(3);
  for (int i = 0; i < 3; ++i) {
    pool.submit([&] {
      together.arrive_and_wait();
      ++met;
    });
  }
  pool.wait_idle();
  EXPECT_EQ(met, 3);
}

TEST(NaivePool, N2RunsEachJobOnceOldestFirst) {
  std::vector<int> order;
  NaivePool pool(1);
  for (int i = 0; i < 4; ++i) pool.submit([&, i] { order.push_back(i); });
  pool.wait_idle();
  EXPECT_EQ(order, std::vector({0, 1, 2, 3}));
}

TEST(NaivePool, N3LetsSeveralThreadsWaitUntilIdle) {
  std::atomic<int> done = 0;
  NaivePool pool(2);
  for (int i = 0; i < 100; ++i) pool.submit([&] { ++done; });
  const auto wait = [&] {
    pool.wait_idle();
    EXPECT_EQ(done, 100);
  };
  const std::jthread other(wait);
  wait();
}

TEST(NaivePool, N4RunsQueuedJobsBeforeItEnds) {
  std::atomic<int> done = 0;
  {
    NaivePool pool(2);
    for (int i = 0; i < 50; ++i) pool.submit([&] { pool.submit([&] { ++done; }); });
  }
  EXPECT_EQ(done, 50);
}

TEST(NaivePool, G5RefusesZeroWorkers) { EXPECT_THROW(NaivePool(0), std::invalid_argument); }
