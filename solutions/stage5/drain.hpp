// Stage 5: a run that stops taking jobs, drains until a deadline, and accounts for every job.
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
#include "types.hpp"

namespace workerpool {

namespace drain_detail {

inline void wait_for_stop(std::stop_token stop) {
  std::mutex mutex;
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex);
  stopped.wait(lock, std::move(stop), [] { return false; });
}

// Returns the id of the job that was in hand when the intake ended, if there was one.
template <class In>
std::optional<std::size_t> feed(Channel<Job<In>>& input, Channel<Job<In>>& backlog,
                                std::stop_token intake) {
  while (std::optional<Job<In>> job = input.receive(intake)) {
    const std::size_t id = job->id;
    if (backlog.send(std::move(*job), intake) != Status::ok) return id;
  }
  return std::nullopt;
}

// Only here, right around `process`, is it known whether a job started and why it ended.
template <class In, class Out>
Outcome<Out> attempt(const Process<In, Out>& process, In payload, std::stop_token work) {
  if (work.stop_requested()) return {.fate = Fate::never_started};
  try {
    return {.fate = Fate::completed, .output = process(std::move(payload), work)};
  } catch (const Cancelled&) {
    // A job may throw this for reasons of its own, such as a time-out on something that it called.
    const Fate fate = work.stop_requested() ? Fate::cancelled : Fate::failed;
    return {.fate = fate, .error = std::current_exception()};
  } catch (...) {
    return {.fate = Fate::failed, .error = std::current_exception()};
  }
}

// Cancels `work` once the grace has passed since the intake's stop. It returns early if someone
// else cancels it. The result is the exception of a timer that could not start.
inline std::exception_ptr enforce_deadline(std::stop_token intake, Context& work,
                                           const DrainOptions& options) {
  wait_for_stop(std::move(intake));
  if (work.cause() != Cause::none) return nullptr;
  std::exception_ptr error;
  try {
    const Context grace(work.token(), options.grace);
    wait_for_stop(grace.token());
  } catch (...) {
    error = std::current_exception();
  }
  work.cancel();
  return error;
}

}  // namespace drain_detail

template <class In, class Out>
Report run_and_drain(Channel<Job<In>>& input, const Process<In, Out>& process,
                     const OnOutcome<Out>& on_outcome, const DrainOptions& options) {
  Context intake(options.stop);
  Context work(options.hurry);
  const std::stop_callback end_intake(work.token(), [&] { intake.cancel(); });

  // The supervisor gets no token, since a stop would let it drop results. After a cancel its
  // workers go on through the backlog, and `attempt` turns each job away.
  Channel<Job<In>> backlog(options.backlog);
  Supervisor<In, Outcome<Out>> supervisor(
      options.workers, backlog, [&](In payload, std::stop_token /*supervisor's*/) {
        return drain_detail::attempt(process, std::move(payload), work.token());
      });

  std::optional<std::size_t> in_hand;
  std::exception_ptr timer_error;
  std::jthread producer([&](std::stop_token leaving) {
    // The jthread's destructor asks for this stop, so an exception below cancels before it joins.
    const std::stop_callback cancel_work(leaving, [&] { work.cancel(); });
    in_hand = drain_detail::feed(input, backlog, intake.token());
    backlog.close();
    timer_error = drain_detail::enforce_deadline(intake.token(), work, options);
  });

  Report report;
  const auto deliver = [&](std::size_t id, Outcome<Out> outcome) {
    outcome.job_id = id;
    report.count(outcome.fate);
    on_outcome(std::move(outcome));
  };
  for (auto result : supervisor.results()) deliver(result.job_id, std::move(*result.output));

  // Every worker has left, so the deadline has nothing more to guard.
  producer.request_stop();
  producer.join();
  if (timer_error) std::rethrow_exception(timer_error);
  if (in_hand) deliver(*in_hand, {.fate = Fate::never_started});
  return report;
}

}  // namespace workerpool
