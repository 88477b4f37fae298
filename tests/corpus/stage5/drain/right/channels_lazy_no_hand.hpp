// Style: channels and contexts. A place is reserved before a job is taken, so no job is ever in
// hand. Workers start when they are needed, and the timer only at the stop.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "channel.hpp"
#include "context.hpp"
#include "drain_types.hpp"
#include "types.hpp"

namespace workerpool {

template <class In, class Out>
Outcome<Out> outcome_of(Job<In> job, const Process<In, Out>& process, std::stop_token token) {
  if (token.stop_requested()) return {job.id, Fate::never_started};
  try {
    Out output = process(std::move(job.payload), token);
    return {job.id, Fate::completed, std::optional<Out>(std::in_place, std::move(output))};
  } catch (const Cancelled&) {
    const Fate fate = token.stop_requested() ? Fate::cancelled : Fate::failed;
    return {job.id, fate, std::nullopt, std::current_exception()};
  } catch (...) {
    return {job.id, Fate::failed, std::nullopt, std::current_exception()};
  }
}

template <class In, class Out, class Fail>
void feed_crew(Channel<Job<In>>& input, const Process<In, Out>& process,
               const DrainOptions& options, const Context& intake, const Context& work,
               Channel<Outcome<Out>>& outcomes, const Fail& fail) {
  const std::size_t room = options.workers + std::min(options.backlog, SIZE_MAX - options.workers);
  Channel<char> places(room);  // one value for each place in use
  Channel<Job<In>> accepted(room);
  const auto serve = [&] {
    while (std::optional<Job<In>> job = accepted.receive()) {
      // A statement of its own, so that no handler is still active during the send.
      Outcome<Out> outcome = outcome_of<In, Out>(std::move(*job), process, work.token());
      outcomes.send(std::move(outcome));
      places.receive();
    }
  };

  std::vector<std::jthread> crew;
  try {
    while (places.send('x', intake.token()) == Status::ok) {
      std::optional<Job<In>> job = input.receive(intake.token());
      if (!job) break;
      if (crew.size() < std::min(options.workers, places.size())) crew.emplace_back(serve);
      accepted.send(std::move(*job));
    }
  } catch (...) {
    fail();
  }
  accepted.close();
  crew.clear();
  outcomes.close();
}

template <class In, class Out>
Report run_and_drain(Channel<Job<In>>& input, const Process<In, Out>& process,
                     const OnOutcome<Out>& on_outcome, const DrainOptions& options) {
  if (options.workers == 0) throw std::invalid_argument("no workers");

  Channel<Outcome<Out>> outcomes;
  Channel<char> all_reported;  // only ever closed
  Context intake(options.stop);
  Context work;
  const auto cancel = [&] {
    intake.cancel();
    work.cancel();
  };
  const std::stop_callback on_hurry(options.hurry, cancel);

  Report report;
  std::mutex error_mutex;
  std::exception_ptr error;
  const auto fail = [&] {
    {
      const std::lock_guard lock(error_mutex);
      if (!error) error = std::current_exception();
    }
    cancel();
  };

  const auto report_all = [&] {
    try {
      while (std::optional<Outcome<Out>> outcome = outcomes.receive()) {
        report.count(outcome->fate);
        on_outcome(std::move(*outcome));
      }
    } catch (...) {
      fail();
      while (outcomes.receive()) {
      }
    }
    all_reported.close();
  };

  const auto feed = [&] { feed_crew(input, process, options, intake, work, outcomes, fail); };

  {
    const std::jthread reporter(report_all);
    std::jthread feeder;
    try {
      feeder = std::jthread(feed);
    } catch (...) {
      outcomes.close();
      throw;
    }
    all_reported.receive(options.stop);
    if (options.stop.stop_requested()) {
      try {
        const Context deadline({}, options.grace);
        all_reported.receive(deadline.token());
        cancel();  // harmless if the last job has been reported
      } catch (...) {
        fail();
      }
    }
  }
  if (error) std::rethrow_exception(error);
  return report;
}

}  // namespace workerpool
