// The jobs and calls that the elastic pool's tests share.
#pragma once

#include <new>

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

template <class Error>
struct Numbered : Error, support::Oddity {
  Numbered(const Error& error, int number) : Error(error), Oddity{number} {}
};

inline constexpr int kKindsOfError = 5;

// A pool may be tempted to treat any of these as its own. `number_thrown` gives the number back.
[[noreturn]] inline void throw_kind(int kind, int number) {
  const auto deadlock = std::make_error_code(std::errc::resource_deadlock_would_occur);
  switch (kind % kKindsOfError) {
    case 0: throw Numbered(std::runtime_error("a job failed"), number);
    case 1: throw support::Oddity{number};
    case 2: throw Numbered(workerpool::Cancelled(), number);
    case 3: throw Numbered(std::bad_alloc(), number);
    default: throw Numbered(std::system_error(deadlock), number);
  }
}

}  // namespace api
