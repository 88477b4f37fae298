// Style: one monitor. The caller feeds, the workers report for themselves, and one thread keeps the
// time.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "channel.hpp"
#include "drain_types.hpp"
#include "types.hpp"

namespace workerpool {

template <class In, class Out>
class MonitorRun {
 public:
  MonitorRun(Channel<Job<In>>& input, const Process<In, Out>& process,
             const OnOutcome<Out>& on_outcome, const DrainOptions& options)
      : input_(input), process_(process), on_outcome_(on_outcome), options_(options) {}

  Report go() {
    const std::stop_callback on_stop(options_.stop, [this] { begin_drain(); });
    const std::stop_callback on_hurry(options_.hurry, [this] { cancel(); });
    std::thread timer;
    std::vector<std::thread> crew;
    try {
      timer = std::thread([this] { keep_time(); });
      for (std::size_t i = 0; i < options_.workers; ++i) crew.emplace_back([this] { work(); });
      feed();
    } catch (...) {
      {
        const std::lock_guard lock(report_mutex_);
        if (!error_) error_ = std::current_exception();
      }
      cancel();
    }
    raise(fed_, has_job_);
    for (std::thread& thread : crew) thread.join();
    raise(finished_, alarm_);
    if (timer.joinable()) timer.join();
    if (error_) std::rethrow_exception(error_);
    return report_;
  }

 private:
  using Clock = std::chrono::steady_clock;

  void raise(bool& flag, std::condition_variable& waiters) {
    const std::lock_guard lock(mutex_);
    flag = true;
    waiters.notify_all();
  }

  bool has_place() const {
    return accepted_ < options_.workers || accepted_ - options_.workers < options_.backlog;
  }

  void end_intake() {
    {
      const std::lock_guard lock(mutex_);
      if (!intake_ended_) place_at_end_ = has_place();
      intake_ended_ = true;
      has_place_.notify_all();
    }
    intake_.request_stop();
  }

  void begin_drain() {
    const Clock::time_point now = Clock::now();
    end_intake();
    const Clock::duration grace = options_.grace;
    const std::lock_guard lock(mutex_);
    if (grace <= Clock::duration::zero()) {
      deadline_ = now;
    } else if (grace < Clock::time_point::max() - now) {
      deadline_ = now + grace;
    }
    alarm_.notify_all();
  }

  // Never under a lock: the jobs' stop callbacks run here.
  void cancel() {
    end_intake();
    work_.request_stop();
  }

  void keep_time() {
    std::unique_lock lock(mutex_);
    alarm_.wait(lock, [this] { return finished_ || deadline_; });
    if (finished_) return;
    const Clock::time_point deadline = *deadline_;
    if (alarm_.wait_until(lock, deadline, [this] { return finished_; })) return;
    lock.unlock();
    cancel();
  }

  void feed() {
    while (std::optional<Job<In>> job = input_.receive(intake_.get_token())) {
      std::unique_lock lock(mutex_);
      has_place_.wait(lock, [this] { return intake_ended_ || has_place(); });
      if (intake_ended_ && !std::exchange(place_at_end_, false)) {
        lock.unlock();
        deliver(Outcome<Out>{job->id, Fate::never_started});
        return;
      }
      ++accepted_;
      queue_.push_back(std::move(*job));
      has_job_.notify_one();
    }
  }

  std::optional<Job<In>> next_job() {
    std::unique_lock lock(mutex_);
    has_job_.wait(lock, [this] { return fed_ || !queue_.empty(); });
    if (queue_.empty()) return std::nullopt;
    std::optional<Job<In>> job(std::move(queue_.front()));
    queue_.pop_front();
    return job;
  }

  Outcome<Out> attempt(Job<In>& job) {
    Outcome<Out> outcome{job.id, Fate::never_started};
    if (work_.stop_requested()) return outcome;
    try {
      outcome.output.emplace(process_(std::move(job.payload), work_.get_token()));
      outcome.fate = Fate::completed;
    } catch (const Cancelled&) {
      outcome.fate = work_.stop_requested() ? Fate::cancelled : Fate::failed;
      outcome.error = std::current_exception();
    } catch (...) {
      outcome.fate = Fate::failed;
      outcome.error = std::current_exception();
    }
    return outcome;
  }

  void work() {
    while (std::optional<Job<In>> job = next_job()) {
      Outcome<Out> outcome = attempt(*job);
      {
        const std::lock_guard lock(mutex_);
        --accepted_;
        has_place_.notify_one();
      }
      deliver(std::move(outcome));
    }
  }

  void deliver(Outcome<Out> outcome) {
    try {
      const std::lock_guard lock(report_mutex_);
      if (error_) return;
      report_.count(outcome.fate);
      try {
        on_outcome_(std::move(outcome));
      } catch (...) {
        error_ = std::current_exception();
        throw;
      }
    } catch (...) {
      cancel();
    }
  }

  Channel<Job<In>>& input_;
  const Process<In, Out>& process_;
  const OnOutcome<Out>& on_outcome_;
  const DrainOptions options_;
  std::stop_source intake_;
  std::stop_source work_;

  std::mutex mutex_;
  std::condition_variable has_job_;
  std::condition_variable has_place_;
  std::condition_variable alarm_;
  std::deque<Job<In>> queue_;
  std::size_t accepted_ = 0;  // waiting or running
  std::optional<Clock::time_point> deadline_;
  bool intake_ended_ = false;
  bool place_at_end_ = false;
  bool fed_ = false;
  bool finished_ = false;

  std::mutex report_mutex_;
  Report report_;
  std::exception_ptr error_;
};

template <class In, class Out>
Report run_and_drain(Channel<Job<In>>& input, const Process<In, Out>& process,
                     const OnOutcome<Out>& on_outcome, const DrainOptions& options) {
  if (options.workers == 0) throw std::invalid_argument("a run needs at least one worker");
  return MonitorRun<In, Out>(input, process, on_outcome, options).go();
}

}  // namespace workerpool
