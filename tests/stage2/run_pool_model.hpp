#pragma once

#include <memory>

#include "model/referee.hpp"

namespace run_pool_model {

// Inputs are numbered from 1. In call_starts, `token` holds the worker's thread.
enum class Op {
  run,
  request_stop,
  call_starts,
  call_returns,
  call_throws,
  check_token,
  check_callers_token,
  await_stop
};

std::unique_ptr<model::Referee<Op>> make_referee(int inputs, int limit);

}  // namespace run_pool_model
