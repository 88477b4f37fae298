// Stage 3: the loop that turns jobs into results.
//
// Lesson: lessons/stage3/README.md
// Check:  make check-stage3 ONLY=worker
//
// The rules. G1-G6 in lessons/rules.md apply as well.
//
// W1  The worker sends one result for each job, carrying that job's id, until `jobs` is both
//     closed and empty. It closes neither channel.
// W2  Anything at all that `process` throws becomes the `error` of that job's result, and the
//     worker carries on.
// W3  `process` sees `stop` through its token. A stop also releases a worker that is waiting for
//     a job, or for someone to read a result. If the token had stopped beforehand, the worker
//     takes no job. After a stop, the result of a job already taken may be dropped.
#pragma once

#include <exception>
#include <optional>
#include <stop_token>
#include <utility>

#include "channel.hpp"
#include "todo.hpp"
#include "types.hpp"

namespace workerpool {

// Runs on the thread that calls it.
template <class In, class Out>
void worker([[maybe_unused]] Channel<Job<In>>& jobs, [[maybe_unused]] Channel<Result<Out>>& results,
            [[maybe_unused]] const Process<In, Out>& process,
            [[maybe_unused]] std::stop_token stop) {
  // TODO (step 1): Turn each job into a result, whether `process` returns or throws.
  todo("worker");
}

}  // namespace workerpool
