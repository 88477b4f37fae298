// run_pool as its tests see it. The exercise gets move-only inputs and outputs (G4).
#pragma once

#include <cstddef>
#include <stop_token>
#include <vector>

#include "types.hpp"

namespace api {

std::vector<int> run_pool(const std::vector<int>& inputs, std::size_t limit,
                          const workerpool::Process<int, int>& process,
                          const std::stop_token& stop = {});

std::vector<bool> run_pool_for_bools(const std::vector<int>& inputs, std::size_t limit,
                                     const workerpool::Process<int, bool>& process,
                                     const std::stop_token& stop = {});

}  // namespace api
