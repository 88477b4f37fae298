// run_and_drain as its tests see it.
#pragma once

#include "drain_types.hpp"
#include "stage3/worker_api.hpp"

namespace api {

using workerpool::DrainOptions;
using workerpool::Fate;
using workerpool::Report;
using Outcome = workerpool::Outcome<int>;
using OnOutcome = workerpool::OnOutcome<int>;

Report run_and_drain(Jobs& input, const Process& process, const OnOutcome& on_outcome,
                     const DrainOptions& options);

}  // namespace api
