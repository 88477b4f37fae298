// The supervisor gets the work's token, so outcomes are recorded around `process`, under a mutex.
// The caller feeds, one thread throws the results away, and another keeps the deadline.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "channel.hpp"
#include "context.hpp"
#include "drain_types.hpp"
#include "supervisor.hpp"

namespace workerpool {

template <class Out>
class Ledger {
 public:
  Ledger(const OnOutcome<Out>& on_outcome, Context& work) : on_outcome_(on_outcome), work_(work) {}

  void record(Outcome<Out> outcome) {
    std::unique_lock lock(mutex_);
    if (error_) return;
    report_.count(outcome.fate);
    try {
      on_outcome_(std::move(outcome));
    } catch (...) {
      error_ = std::current_exception();
      lock.unlock();
      work_.cancel();
    }
  }

  Report close() {
    if (error_) std::rethrow_exception(error_);
    return report_;
  }

 private:
  const OnOutcome<Out>& on_outcome_;
  Context& work_;
  std::mutex mutex_;
  Report report_;
  std::exception_ptr error_;
};

inline void keep_deadline(std::stop_token intake, Context& work,
                          std::chrono::steady_clock::duration grace) {
  using Clock = std::chrono::steady_clock;
  std::mutex mutex;
  std::condition_variable_any alarm;
  std::unique_lock lock(mutex);
  const auto never = [] { return false; };
  alarm.wait(lock, intake, never);
  const Clock::time_point now = Clock::now();
  if (grace >= Clock::time_point::max() - now) return;
  if (grace > Clock::duration::zero()) alarm.wait_until(lock, work.token(), now + grace, never);
  work.cancel();
}

template <class In, class Out>
Report run_and_drain(Channel<Job<In>>& input, Process<In, Out> process, OnOutcome<Out> on_outcome,
                     DrainOptions options) {
  Context work(options.hurry);
  Context intake(work.token());
  const std::stop_callback link(options.stop, [&] { intake.cancel(); });
  Ledger<Out> ledger(on_outcome, work);
  // Each payload is a whole job, so that the wrapper knows its id.
  Channel<Job<Job<In>>> tasks(options.backlog);
  const auto wrapper = [&](Job<In> job, std::stop_token stop) {
    Outcome<Out> outcome{job.id};
    try {
      outcome.output.emplace(process(std::move(job.payload), stop));
      outcome.fate = Fate::completed;
    } catch (const Cancelled&) {
      outcome.fate = stop.stop_requested() ? Fate::cancelled : Fate::failed;
      outcome.error = std::current_exception();
    } catch (...) {
      outcome.fate = Fate::failed;
      outcome.error = std::current_exception();
    }
    ledger.record(std::move(outcome));
    return true;
  };
  {
    Supervisor<Job<In>, bool> supervisor(options.workers, tasks, wrapper, work.token());
    std::jthread timer;
    std::jthread reader;
    try {
      timer = std::jthread([&] { keep_deadline(intake.token(), work, options.grace); });
      reader = std::jthread([&] {
        while (supervisor.results().receive()) continue;
      });
    } catch (...) {
      work.cancel();
      throw;
    }
    while (auto job = input.receive(intake.token())) {
      const std::size_t id = job->id;
      if (tasks.send({id, std::move(*job)}, intake.token()) == Status::ok) continue;
      ledger.record({id});
      break;
    }
    tasks.close();
    reader.join();
    work.cancel();
  }
  while (auto left = tasks.receive()) ledger.record({left->id});
  return ledger.close();
}

}  // namespace workerpool
