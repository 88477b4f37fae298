#pragma once

#include <memory>

#include "model/referee.hpp"

namespace context_model {

enum class Timeout { none, ahead, past };

enum class Op {
  construct,
  cancel,
  stop_parent,
  read_token,
  read_cause,
  destroy,
  callback_runs,
  deadline_passes,
  deadline_is_long_past,
};

std::unique_ptr<model::Referee<Op>> make_referee(Timeout timeout);

}  // namespace context_model
