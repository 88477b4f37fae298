// Style: the caller reports from a mailbox as large as D3 allows. Each job has a token of its own,
// which is left alone once it has ended, and jobs that never start are reported last.
#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <limits>
#include <map>
#include <memory>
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

namespace drain_detail {

using Clock = std::chrono::steady_clock;

// Nothing, if the grace reaches beyond the clock's range.
inline std::optional<Clock::time_point> deadline_after(Clock::time_point from,
                                                       Clock::duration grace) {
  if (grace <= Clock::duration::zero()) return from;
  if (grace >= Clock::time_point::max() - from) return std::nullopt;
  return from + grace;
}

template <class In, class Out>
class Mailbox {
 public:
  Mailbox(Channel<Job<In>>& input, const Process<In, Out>& process,
          const OnOutcome<Out>& on_outcome, const DrainOptions& options)
      : input_(input), process_(process), on_outcome_(on_outcome), options_(options) {}

  Report run() {
    const std::stop_callback on_stop(options_.stop, [this] { end_intake(true); });
    const std::stop_callback on_hurry(options_.hurry, [this] { cancel(); });
    std::vector<std::jthread> threads;
    std::exception_ptr error;
    try {
      for (std::size_t i = 0; i < options_.workers; ++i) threads.emplace_back([this] { work(); });
      threads.emplace_back([this] { keep_time(); });
      threads.emplace_back([this] { feed(); });
      report_all();
    } catch (...) {
      error = std::current_exception();
    }
    if (error) cancel();
    {
      const std::lock_guard lock(mutex_);
      over_ = true;
      changed_.notify_all();
    }
    threads.clear();
    if (error) std::rethrow_exception(error);
    if (refused_) tell(Outcome<Out>{*refused_});
    for (; !queue_.empty(); queue_.pop_back()) tell(Outcome<Out>{queue_.back().id});
    return report_;
  }

 private:
  void tell(Outcome<Out> outcome) {
    report_.count(outcome.fate);
    on_outcome_(std::move(outcome));
  }

  void report_all() {
    std::unique_lock lock(mutex_);
    for (;;) {
      changed_.wait(lock, [this] {
        return !mail_.empty() || (fed_ && running_ == 0 && (cancelled_ || queue_.empty()));
      });
      if (mail_.empty()) return;
      Outcome<Out> outcome(std::move(mail_.front()));
      mail_.pop_front();
      lock.unlock();
      tell(std::move(outcome));
      lock.lock();
      --unreported_;
      changed_.notify_all();
    }
  }

  void end_intake(bool with_grace) {
    intake_.request_stop();
    const std::lock_guard lock(mutex_);
    if (!ended_) room_at_end_ = has_room();
    ended_ = true;
    if (with_grace) deadline_ = deadline_after(Clock::now(), options_.grace);
    changed_.notify_all();
  }

  void cancel() {
    end_intake(false);
    std::unique_lock lock(mutex_);
    cancelled_ = true;
    changed_.notify_all();
    auto sources = sources_;
    lock.unlock();
    for (auto& entry : sources) entry.second.request_stop();
  }

  bool is_cancelled() {
    const std::lock_guard lock(mutex_);
    return cancelled_;
  }

  void keep_time() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return over_ || deadline_; });
    if (over_) return;
    const Clock::time_point deadline = *deadline_;
    if (changed_.wait_until(lock, deadline, [this] { return over_; })) return;
    lock.unlock();
    cancel();
  }

  // unreported_ < 2 * (workers + backlog + 1), written so that it cannot overflow.
  bool may_take() const {
    const std::size_t half = unreported_ / 2;
    return half <= options_.workers || half - options_.workers <= options_.backlog;
  }

  void accept_hand() {
    queue_.push_back(std::move(*hand_));
    hand_.reset();
    ++load_;
    changed_.notify_all();
  }

  void feed() {
    std::unique_lock lock(mutex_);
    for (;;) {
      changed_.wait(lock, [this] { return ended_ || may_take(); });
      lock.unlock();
      std::optional<Job<In>> job = input_.receive(intake_.get_token());
      lock.lock();
      if (!job) break;
      ++unreported_;
      hand_.emplace(std::move(*job));
      if (ended_ ? room_at_end_ : has_room()) accept_hand();
      changed_.wait(lock, [this] { return ended_ || !hand_; });
      if (hand_) {
        refused_ = hand_->id;
        hand_.reset();
        break;
      }
    }
    fed_ = true;
    changed_.notify_all();
  }

  void work() {
    std::unique_lock lock(mutex_);
    for (;;) {
      changed_.wait(lock, [this] { return over_ || cancelled_ || !queue_.empty(); });
      if (over_ || cancelled_) return;
      Job<In> job(std::move(queue_.front()));
      queue_.pop_front();
      const std::size_t key = next_key_++;
      const std::stop_token token = sources_[key].get_token();
      ++running_;
      lock.unlock();
      Outcome<Out> outcome = execute(job, token);
      lock.lock();
      sources_.erase(key);
      mail_.push_back(std::move(outcome));
      --running_;
      --load_;
      if (hand_ && !ended_) accept_hand();
      changed_.notify_all();
    }
  }

  Outcome<Out> execute(Job<In>& job, const std::stop_token& token) {
    Outcome<Out> outcome{job.id};
    if (token.stop_requested()) return outcome;
    try {
      outcome.output.emplace(process_(std::move(job.payload), token));
      outcome.fate = Fate::completed;
    } catch (const Cancelled&) {
      outcome.fate = is_cancelled() ? Fate::cancelled : Fate::failed;
      outcome.error = std::current_exception();
    } catch (...) {
      outcome.fate = Fate::failed;
      outcome.error = std::current_exception();
    }
    return outcome;
  }

  bool has_room() const {
    return load_ < options_.workers || load_ - options_.workers < options_.backlog;
  }

  Channel<Job<In>>& input_;
  const Process<In, Out>& process_;
  const OnOutcome<Out>& on_outcome_;
  const DrainOptions options_;
  std::stop_source intake_;
  Report report_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job<In>> queue_;
  std::optional<Job<In>> hand_;
  std::optional<std::size_t> refused_;
  std::deque<Outcome<Out>> mail_;
  std::map<std::size_t, std::stop_source> sources_;
  std::size_t next_key_ = 0;
  std::size_t load_ = 0;  // waiting or running
  std::size_t running_ = 0;
  std::size_t unreported_ = 0;
  std::optional<Clock::time_point> deadline_;
  bool ended_ = false;
  bool room_at_end_ = false;
  bool fed_ = false;
  bool cancelled_ = false;
  bool over_ = false;
};

}  // namespace drain_detail

template <class In, class Out>
Report run_and_drain(Channel<Job<In>>& input, const Process<In, Out>& process,
                     const OnOutcome<Out>& on_outcome, const DrainOptions& options) {
  if (options.workers == 0) throw std::invalid_argument("a run needs at least one worker");
  drain_detail::Mailbox<In, Out> run{input, process, on_outcome, options};
  return run.run();
}

}  // namespace workerpool
