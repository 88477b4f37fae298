#pragma once

#include <cstdint>
#include <memory>

#include "model/referee.hpp"

namespace elastic_pool_model {

// Both are numbered from 1.
inline constexpr int kMostJobs = 7;
inline constexpr int kMostWorkers = 4;

enum class Op : std::uint8_t {
  // The item is a worker.
  add,
  add_that_may_fail,
  remove,
  // The item is a job.
  delegate,
  job_starts,  // its `token` is the worker
  job_throws,
  handler_starts,
  job_ends,  // or its handler does
  // No item.
  stop_token,
  request_stop,
  stop,
  stop_in_job,
  destroy,
};

std::unique_ptr<model::Referee<Op>> make_referee(int capacity);

}  // namespace elastic_pool_model
