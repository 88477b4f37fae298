// Makes a failure small: first fewer calls, then fewer thread switches.
#pragma once

#include <memory>
#include <optional>

#include "explorer/search/child.hpp"

namespace explorer {

struct Shrunk {
  std::unique_ptr<Plan> plan;
  std::uint32_t steps;
};

bool is_same_failure(const Outcome& one, const Outcome& other);

// Nothing if the plan alone does not fail. The effort is bounded by counts, so the result repeats.
std::optional<Shrunk> shrink(ChildRunner& runner, const Setup& setup, const Plan& plan,
                             const Outcome& failure);

}  // namespace explorer
