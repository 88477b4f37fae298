#pragma once

#include <memory>

#include "model/referee.hpp"

namespace naive_pool_model {

enum class Op { submit, wait_idle, destroy, job_starts, job_ends };

std::unique_ptr<model::Referee<Op>> make_referee(int workers);

}  // namespace naive_pool_model
