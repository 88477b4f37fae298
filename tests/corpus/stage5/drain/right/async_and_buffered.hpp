// Futures for threads, a buffered channel of outcomes that the last sender closes, a context for
// each job, and the deadline's context made by the stop callback itself.
#pragma once

#include <atomic>
#include <functional>
#include <future>
#include <stdexcept>
#include <vector>

#include "channel.hpp"
#include "context.hpp"
#include "drain_types.hpp"

namespace workerpool {

template <class In, class Out>
Outcome<Out> run_one(Job<In> job, const Process<In, Out>& process, std::stop_token work) {
  if (work.stop_requested()) return {job.id};
  const Context own(work);
  try {
    return {job.id, Fate::completed, process(std::move(job.payload), own.token())};
  } catch (const Cancelled&) {
    return {job.id, work.stop_requested() ? Fate::cancelled : Fate::failed, std::nullopt,
            std::current_exception()};
  } catch (...) {
    return {job.id, Fate::failed, std::nullopt, std::current_exception()};
  }
}

template <class In, class Out>
Report run_and_drain(Channel<Job<In>>& input, const Process<In, Out>& process,
                     const OnOutcome<Out>& on_outcome, const DrainOptions& options) {
  if (options.workers == 0) throw std::invalid_argument("no workers");
  Context work(options.hurry);
  Context intake(work.token());
  Context leaving;
  Channel<Job<In>> tasks(options.backlog);
  Channel<Outcome<Out>> outcomes(options.workers);
  std::atomic<std::size_t> senders = options.workers + 1;
  const auto sign_off = [&] {
    if (--senders == 0) outcomes.close();
  };
  std::exception_ptr timer_error;
  std::optional<Context> deadline;
  std::optional<std::stop_callback<std::function<void()>>> on_deadline;
  std::optional<std::stop_callback<std::function<void()>>> on_stop;
  on_stop.emplace(options.stop, [&] {
    intake.cancel();
    try {
      deadline.emplace(std::stop_token(), options.grace);
      on_deadline.emplace(deadline->token(), [&] { work.cancel(); });
    } catch (...) {
      timer_error = std::current_exception();
      work.cancel();
    }
  });

  Report report;
  std::vector<std::future<void>> threads;
  try {
    for (std::size_t i = 0; i < options.workers; ++i) {
      threads.push_back(std::async(std::launch::async, [&] {
        while (auto job = tasks.receive(leaving.token())) {
          outcomes.send(run_one(std::move(*job), process, work.token()), leaving.token());
        }
        sign_off();
      }));
    }
    threads.push_back(std::async(std::launch::async, [&] {
      while (auto job = input.receive(intake.token())) {
        const std::size_t id = job->id;
        if (tasks.send(std::move(*job), intake.token()) == Status::ok) continue;
        outcomes.send({id}, leaving.token());
      }
      tasks.close();
      sign_off();
    }));
    for (auto outcome : outcomes) {
      report.count(outcome.fate);
      on_outcome(std::move(outcome));
    }
  } catch (...) {
    work.cancel();
    leaving.cancel();
    throw;
  }
  on_stop.reset();
  if (timer_error) std::rethrow_exception(timer_error);
  return report;
}

}  // namespace workerpool
