// A pool for `run_load` to measure, and comparisons of times.
//
// The explorer may end a sleep of up to ten seconds while other threads are still on their way to
// the clock. So loads that involve several threads are planned in whole minutes.
#pragma once

#include <list>

#include "stage7/load_model.hpp"
#include "support/testing.hpp"

namespace load_rig {

using api::Duration;
using api::Durations;
using load_model::Plan;

// For reading the clock, and for a short spin or nap before a due time.
inline constexpr Duration kLeeway = std::chrono::milliseconds(100);

Durations minutes(std::initializer_list<int> counts);

// These fail the test under `rule`, with a sentence that begins with `what`.
void expect_time(const char* rule, const std::string& what, Duration actual, Duration expected,
                 Duration leeway = kLeeway);
void expect_times(const char* rule, const std::string& what, const Durations& actual,
                  const Durations& expected, Duration leeway = kLeeway);
void expect_throughput(double actual, double expected, double relative_leeway = 0.005);

// Plays the plan's pool, and checks M2, M3 and M6 as it goes. Each task gets a thread of its own,
// which waits for its turn, so the pool orders no two tasks' accesses and hides no race.
class Rig {
 public:
  explicit Rig(Plan plan);

  // Call it once. It lets out what `run_load` throws.
  api::Timing run();

  // Makes `submit` call `refuse`, which throws, instead of accepting this job.
  void refuse(int job, std::function<void()> refuse);

 private:
  void submit(api::Task task);
  void work(std::size_t job);
  void expect_ending();
  Duration elapsed() const;

  const Plan plan_;
  const load_model::Timetable timetable_;
  const explorer::ThreadIndex caller_ = explorer::this_thread();
  std::chrono::steady_clock::time_point start_;
  int refused_job_ = -1;
  std::function<void()> refuse_;
  int submits_ = 0;
  support::Counter finished_;
  std::vector<support::Counter> calls_;
  std::vector<support::Counter> runner_;  // by job: the thread that was given its task
  std::list<support::TestThread> threads_;
};

}  // namespace load_rig
