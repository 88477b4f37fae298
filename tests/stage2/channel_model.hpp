#pragma once

#include <memory>

#include "model/referee.hpp"

namespace channel_model {

enum class Op { send, receive, close, size, request_stop };

inline constexpr int kMostValues = 8;

std::unique_ptr<model::Referee<Op>> make_referee(int capacity);

}  // namespace channel_model
