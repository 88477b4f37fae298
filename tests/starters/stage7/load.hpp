// Stage 7: put a pool under load, measure it honestly, and pick its limit.
//
// Lesson: lessons/stage7/README.md
// Check:  make check-stage7 ONLY=load
//
// The rules. G1-G6 in lessons/rules.md apply as well. The four types below are given: keep them.
//
// M1  `percentile` returns the smallest sample that at least `percent` in a hundred of the samples
//     are less than or equal to. The samples come in any order. It throws `std::invalid_argument`
//     if there are none, or if `percent` is not from 1 to 100.
// M2  The load starts when `run_load` is called, and job `i` is due `i * interval` later. For each
//     job, in order and on the calling thread, `run_load` passes `submit` one task, which calls
//     `work(i)` once. It does so when the job is due or, if the previous `submit` returns later
//     than that, as soon as it has. It starts no thread. No jobs, or a negative interval, is
//     `std::invalid_argument`, and nothing is submitted.
// M3  `run_load` returns as soon as every job has finished. `submit` may wait for any length of
//     time. The pool runs each task once, in any order and on any thread, perhaps inside `submit`,
//     and may destroy it after `run_load` has returned.
// M4  A job finishes when its `work` returns. Its latency runs from when it was due until then,
//     and its time in the pool from when `submit` was called for it until then. Setting the
//     calendar's clock, or a signal that interrupts a sleep, changes no measurement or due time.
// M5  The throughput is the number of jobs, divided by the seconds from the start of the load until
//     all had finished. If no time has passed, any value will do.
// M6  When `submit` throws, its task will never run. `run_load` submits nothing more, waits only
//     until the earlier jobs have finished, and then lets that exception out.
// M7  A report meets a target if the target's percentile of its latencies is at most the target's
//     latency, and its throughput is at least the target's. `pick_limit` returns the smallest limit
//     from 1 to `most` whose report does, or `nullopt`. A higher limit may be better or worse. It
//     measures one limit at a time, none twice and none above the answer. What `measure` or
//     `percentile` throws reaches the caller. A `most` of 0 is `std::invalid_argument` (G5).
//
// The checks run in virtual time, and allow for the moments that your own code takes.
#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <functional>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <thread>
#include <vector>

#include "todo.hpp"

namespace workerpool {

struct Load {
  std::size_t jobs;
  std::chrono::nanoseconds interval;          // between one job's due time and the next one's
  std::function<void(std::size_t job)> work;  // does not throw; several threads may call it
};

// Hands a task to the pool that is being measured.
using Submit = std::function<void(std::function<void()> task)>;

struct Timing {
  std::vector<std::chrono::nanoseconds> latencies;      // by job
  std::vector<std::chrono::nanoseconds> times_in_pool;  // by job
  double throughput = 0;                                // jobs a second
};

struct Target {
  int percent;
  std::chrono::nanoseconds latency;
  double throughput = 0;
};

inline std::chrono::nanoseconds percentile(
    // NOLINTNEXTLINE(performance-unnecessary-value-param): the copy is yours to reorder
    [[maybe_unused]] std::vector<std::chrono::nanoseconds> samples, [[maybe_unused]] int percent) {
  // TODO (step 1): Work out the rank in whole numbers, and find the sample that has it.
  todo("percentile");
}

inline Timing run_load([[maybe_unused]] const Load& load, [[maybe_unused]] const Submit& submit) {
  // TODO (step 2): Submit each job on time, note when it finishes, and wait for them all.
  // TODO (step 3): If `submit` throws, earlier tasks are still using your local variables.
  todo("run_load");
}

inline std::optional<std::size_t> pick_limit(
    [[maybe_unused]] std::size_t most, [[maybe_unused]] const Target& target,
    [[maybe_unused]] const std::function<Timing(std::size_t limit)>& measure) {
  // TODO (step 4): Find the cheapest limit that is good enough.
  todo("pick_limit");
}

}  // namespace workerpool
