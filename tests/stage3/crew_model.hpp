// One model for workers that take jobs from one channel and hand results to another: bare workers,
// a supervisor's and a pool's.
#pragma once

#include <memory>

#include "model/referee.hpp"

namespace crew_model {

enum class Kind { workers, supervisor, pool };

enum class Op {
  submit,
  end_input,  // close the jobs, or shut the pool down
  stop_parent,
  cancel,
  receive,
  destroy,
  job_starts,
  job_ends,
  check_token,
  await_stop,
};

struct Shape {
  Kind kind;
  int workers;
  int job_capacity;
};

inline constexpr int kMostJobs = 7;  // numbered from 1

std::unique_ptr<model::Referee<Op>> make_referee(const Shape& shape);

}  // namespace crew_model
