// Stage 5: a run that stops taking jobs, drains until a deadline, and accounts for every job.
//
// Lesson: lessons/stage5/README.md
// Check:  make check-stage5 ONLY=drain
//
// The rules. The types are in lessons/given/drain_types.hpp. G1-G6 in lessons/rules.md apply too.
// "Soon" means without waiting for a job, for `on_outcome`, for the input or for time to pass.
//
// D1  The run takes jobs from `input` until that is closed and empty, and never closes it. A taken
//     job is accepted as soon as a worker or one of the `backlog` places is free; until then the
//     run may hold that one job in hand. Workers take accepted jobs oldest first and run each once:
//     never more than `workers` at a time, and that many when there are enough. The call returns
//     soon after the intake has ended and the last job is reported, and not before.
// D2  Each taken job gives exactly one call of `on_outcome`, with its id (ids may repeat), and the
//     report counts those calls. The job is `completed`, with its output, if `process` returned,
//     however late; `cancelled`, with the exception, if it threw `Cancelled` after the run was
//     cancelled; `failed`, with the exception, if it threw in any other case; and `never_started`,
//     with neither, if `process` was not called. The exception is the very one that was thrown,
//     not a copy of its base class.
// D3  Calls of `on_outcome` come one after another, never together. A job that ran is reported
//     soon after it ends, unless an earlier call is in the way. A slow `on_outcome` may hold up
//     workers and intake, and must do so before more than 2 * (workers + backlog + 1) taken jobs
//     wait for their call to begin. Nor does the run keep the payloads or outputs of more reported
//     jobs than that, or anything else for every job: its memory does not grow with the input.
// D4  `stop` ends the intake soon, even while the input is idle or every worker is busy. Once the
//     `request_stop` that stopped it has returned, at most one more job is taken; if it stopped
//     before the call, none is. A job in hand that finds no free place by then is `never_started`.
//     Accepted jobs still run, with their tokens not stopped, until the run is cancelled.
// D5  The run is cancelled soon after `grace` has passed since the stop, and never earlier; also if
//     the input had closed before the stop. A closed input alone sets no deadline. A `grace` of
//     zero or less has passed at once, and one beyond the clock's range never does. Cancelling
//     stops the token of every running job, and the jobs that still wait are `never_started`: once
//     a job has seen its token stopped, at most `workers - 1` more start. The call still waits for
//     running jobs, however long they ignore their token.
// D6  `hurry` ends the intake just as `stop` does, and soon cancels the run, with or without a stop
//     before it. Any thread may stop either token at any time: a job, its stop callback and
//     `on_outcome` too.
// D7  If `on_outcome` throws, it is not called again. Then, and when a thread cannot be started
//     (G5), the run soon ends as by `hurry`, joins its threads and throws that exception; jobs may
//     go unreported. Zero workers is `std::invalid_argument` whatever the tokens say, and takes
//     no job.
//
// Left open: which threads call `on_outcome`, and in what order of jobs; when, before the call
// returns, a `never_started` job is reported; how many threads help the workers, and when they
// start; whether a job's token stops after the last job has ended; how many more jobs a run takes
// while D7 is ending it; what a stop callback that blocks holds up; and which side wins a close
// race, such as a place that comes free at the moment of the stop, or a `Cancelled` thrown just
// before the run is cancelled. You may rely on `input` outliving the call, with no other receiver.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <utility>

#include "channel.hpp"
#include "context.hpp"
#include "drain_types.hpp"
#include "supervisor.hpp"
#include "todo.hpp"
#include "types.hpp"

namespace workerpool {

// Your helpers go here.

template <class In, class Out>
Report run_and_drain([[maybe_unused]] Channel<Job<In>>& input,
                     [[maybe_unused]] const Process<In, Out>& process,
                     [[maybe_unused]] const OnOutcome<Out>& on_outcome,
                     [[maybe_unused]] const DrainOptions& options) {
  // TODO (step 1): Feed the workers from `input`, and report what becomes of each job.
  // TODO (step 2): End the intake at `options.stop`. What about the job in your hand?
  // TODO (step 3): Cancel the work when the grace has passed, or at `options.hurry`.
  // TODO (step 4): Leave no thread waiting when an exception passes through.
  todo("run_and_drain");
}

}  // namespace workerpool
