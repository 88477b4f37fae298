// worker as its tests see it.
#pragma once

#include "stage2/channel_api.hpp"

namespace api {

using Job = workerpool::Job<int>;
using Result = workerpool::Result<int>;
using Jobs = Channel<Job>;
using Results = Channel<Result>;
using Process = workerpool::Process<int, int>;

void worker(Jobs& jobs, Results& results, const Process& process, const std::stop_token& stop = {});

}  // namespace api
