// The jobs and calls that the elastic pool's tests share.
#pragma once

#include "stage6/elastic_pool_api.hpp"
#include "support/testing.hpp"

namespace api {

inline void do_nothing(int /*job*/) {}

inline Run record_in(support::Log& log) {
  return [&log](int job) { log.add(job); };
}

// Jobs that do not finish until the test opens the gate.
struct HeldJobs {
  Run run() {
    return [this](int job) {
      started.add();
      gate.wait();
      finished.add(job);
    };
  }

  support::Counter started;
  support::Gate gate;
  support::Log finished;
};

inline WorkerId add(ElasticPool& pool, const Run& run) {
  const std::optional<WorkerId> id = pool.add_worker(run);
  EXPECT_TRUE(id.has_value()) << "add_worker returned nullopt, but stopping has not begun.";
  return id.value_or(0);
}

inline void delegate_all(ElasticPool& pool, const support::Numbers& jobs) {
  for (const int job : jobs) EXPECT_EQ(pool.delegate(job), support::Status::ok);
}

// Whether `stop` throws what E6 asks for.
inline bool stop_is_refused(ElasticPool& pool) {
  try {
    pool.stop();
    return false;
  } catch (const std::system_error& error) {
    EXPECT_TRUE(error.code() == std::errc::resource_deadlock_would_occur);
    return true;
  }
}

}  // namespace api
