// Jobs and expectations that the tests of workers, supervisors and pools share.
#pragma once

#include <array>

#include "stage3/worker_api.hpp"
#include "support/testing.hpp"

namespace support {

// Ids are huge and fall, so that neither a payload nor a count can stand in for one.
inline std::size_t id_of(int number) { return SIZE_MAX - static_cast<std::size_t>(number); }
inline api::Job job(int number) { return {id_of(number), number}; }

inline int times_ten(int payload, const std::stop_token& /*stop*/) { return payload * 10; }

// The number of the job that a result belongs to, once the result is seen to fit that job.
inline int checked_number(const api::Result& result) {
  EXPECT_TRUE(result.job_id > id_of(10'000)) << "A result must carry its job's whole id.";
  const auto number = static_cast<int>(SIZE_MAX - result.job_id);
  EXPECT_TRUE(result.output.has_value() != static_cast<bool>(result.error))
      << "A result has either an output or an error.";
  if (result.error) {
    EXPECT_EQ(number_thrown(result.error), number) << "The error must be what its job threw.";
  } else {
    EXPECT_EQ(result.output, number * 10) << "A result must carry its own job's id and output.";
  }
  return number;
}

// Reads until the channel closes. Returns the jobs' numbers, sorted.
inline Numbers read_all(api::Results&& results) {
  Log numbers;
  for (const api::Result& result : results) numbers.add(checked_number(result));
  return numbers.sorted();
}

inline constexpr int kManyJobs = 300;

inline int count_all(api::Results&& results) {
  int count = 0;
  for (const api::Result& result : results) count += checked_number(result) > 0 ? 1 : 0;
  return count;
}

// Jobs 1 and 2 each write a plain variable after a stop, when their results may be dropped. TSan
// then checks that the closing of the results is ordered after both.
class LastWords {
 public:
  api::Process process() {
    return [this](int payload, const std::stop_token& stop) {
      wait_for_stop(stop);
      written_.at(payload - 1) = 1;
      return payload * 10;
    };
  }

  void expect_after_close(api::Results&& results) const {
    settle();
    read_all(std::move(results));
    EXPECT_EQ(written_[0] + written_[1], 2);
  }

 private:
  std::array<int, 2> written_{};
};

inline void fill(api::Jobs& jobs, int count) {
  for (int number = 1; number <= count; ++number) jobs.send(job(number));
}

}  // namespace support
