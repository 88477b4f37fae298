// What a load must measure, worked out on paper: in virtual time there is one right answer.
#pragma once

#include "stage7/load_api.hpp"

namespace load_model {

using api::Duration;
using api::Durations;

// A load, and the first-come, first-served pool that it meets.
struct Plan {
  Duration interval{};
  Durations work;  // by job
  int workers = 1;
  int capacity = 0;
  Duration submit_takes{};  // after the pool has accepted the task
};

// By job, and counted from the start of the load.
struct Timetable {
  Durations due;
  Durations submitted;
  Durations finished;
  Duration last_submit_returns{};
};

Timetable timetable_of(const Plan& plan);
api::Timing report_of(const Plan& plan);

// M1, word for word.
Duration percentile(const Durations& samples, int percent);

}  // namespace load_model
