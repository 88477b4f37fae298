// One test a rule, on plain threads: the yardstick of `make bench ONLY=loop`. It grades nobody.
#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <memory>
#include <thread>
#include <vector>

#include "pool.hpp"

using workerpool::Status;
using Pool = workerpool::Pool<int, int>;

static int twice(int number, std::stop_token /*stop*/) { return 2 * number; }

TEST(Pool, P1EachAcceptedJobGivesOneResult) {
  Pool pool(3, twice);
  const std::jthread feeder([&] {
    for (std::size_t id = 0; id < 4; ++id) EXPECT_EQ(pool.submit({id, 1}), Status::ok);
    pool.shutdown();
  });
  std::vector<int> outputs(4);
  for (const auto& result : pool.results()) outputs.at(result.job_id) += result.output.value();
  EXPECT_EQ(outputs, std::vector({2, 2, 2, 2}));
}

TEST(Pool, P2ShutdownLetsAcceptedJobsFinish) {
  Pool pool(1, twice);
  pool.submit({0, 21});
  const std::jthread other([&] { pool.shutdown(); });
  pool.shutdown();
  EXPECT_EQ(pool.submit({1, 1}), Status::closed);
  EXPECT_EQ(pool.results().receive().value().output, 42);
  EXPECT_FALSE(pool.results().receive());
}

TEST(Pool, P3CancelRefusesJobsAndClosesResults) {
  Pool pool(2, twice);
  pool.cancel();
  EXPECT_EQ(pool.submit({0, 1}), Status::cancelled);
  EXPECT_FALSE(pool.results().receive());
}

TEST(Pool, P4TheDestructorCancelsAndJoins) {
  std::atomic<bool> left = false;
  std::latch started(1);
  {
    Pool pool(1, [&](int number, std::stop_token stop) {
      started.count_down();
      workerpool::Channel<int>().receive(stop);
      left = true;
      return number;
    });
    pool.submit({0, 1});
    started.wait();
  }
  EXPECT_TRUE(left);
}

TEST(Pool, G4CarriesMoveOnlyValues) {
  using Box = std::unique_ptr<int>;
  workerpool::Pool<Box, Box> pool(1, [](Box box, std::stop_token /*stop*/) { return box; });
  pool.submit({0, std::make_unique<int>(7)});
  EXPECT_EQ(*pool.results().receive().value().output.value(), 7);
}

TEST(Pool, G5RefusesZeroWorkers) { EXPECT_THROW(Pool(0, twice), std::invalid_argument); }
