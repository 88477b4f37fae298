// Style: the caller reports, in batches and newest first, from a buffer as large as D3 allows. Each
// job has a token of its own. Only the watchdog cancels. Jobs that never started are reported last.
#pragma once

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <map>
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
class Ledger {
 public:
  Ledger(Channel<Job<In>>& input, const Process<In, Out>& process, const OnOutcome<Out>& on_outcome,
         const DrainOptions& options)
      : input_(input),
        process_(process),
        on_outcome_(on_outcome),
        options_(options),
        places_(std::min(options.workers, SIZE_MAX / 8) + std::min(options.backlog, SIZE_MAX / 8)) {
  }

  Report run() {
    std::exception_ptr error;
    std::jthread watchdog;
    std::vector<std::jthread> threads;
    try {
      const std::stop_callback on_stop(options_.stop, [this] { note_stop(); });
      const std::stop_callback on_hurry(options_.hurry, [this] { note_hurry(); });
      watchdog = std::jthread([this] { watch(); });
      for (std::size_t i = 0; i < options_.workers; ++i) threads.emplace_back([this] { work(); });
      threads.emplace_back([this] { feed(); });
      report_jobs_that_ran();
    } catch (...) {
      error = std::current_exception();
      note_hurry();
    }
    threads.clear();
    update([this] { over_ = true; });
    if (watchdog.joinable()) watchdog.join();
    if (error) std::rethrow_exception(error);
    report_leftovers();
    return report_;
  }

 private:
  using Clock = std::chrono::steady_clock;

  template <class Change>
  void update(Change change) {
    const std::lock_guard lock(mutex_);
    change();
    changed_.notify_all();
  }

  bool has_place() const { return waiting_.size() + busy_ < places_; }

  void end_intake() {
    update([this] {
      if (!ended_) last_place_ = has_place();
      ended_ = true;
    });
    intake_.request_stop();
  }

  void note_stop() {
    end_intake();
    update([this] { stopped_at_ = Clock::now(); });
  }

  void note_hurry() {
    end_intake();
    update([this] { hurried_ = true; });
  }

  void watch() {
    std::unique_lock lock(mutex_);
    const auto urgent = [this] { return over_ || hurried_; };
    changed_.wait(lock, [&] { return urgent() || stopped_at_; });
    if (!urgent() && options_.grace > Clock::duration::zero()) {
      if (options_.grace < Clock::time_point::max() - *stopped_at_) {
        changed_.wait_until(lock, *stopped_at_ + options_.grace, urgent);
      } else {
        changed_.wait(lock, urgent);
      }
    }
    cancelled_ = true;
    changed_.notify_all();
    auto victims = sources_;
    lock.unlock();
    for (auto& [key, source] : victims) source.request_stop();
  }

  // Needs the lock.
  void accept_hand() {
    waiting_.push_back(std::move(*hand_));
    hand_.reset();
  }

  void feed() {
    const std::size_t most_unreported = 2 * (places_ + 1);
    std::unique_lock lock(mutex_);
    for (;;) {
      changed_.wait(lock, [&] { return ended_ || (!hand_ && unreported_ < most_unreported); });
      if (ended_) break;
      lock.unlock();
      std::optional<Job<In>> job = input_.receive(intake_.get_token());
      lock.lock();
      if (!job) break;
      ++unreported_;
      hand_.emplace(std::move(*job));
      if (ended_ ? last_place_ : has_place()) accept_hand();
      changed_.notify_all();
    }
    fed_ = true;
    changed_.notify_all();
  }

  Outcome<Out> execute(Job<In> job, std::stop_token token) {
    try {
      return {job.id, Fate::completed,
              std::optional<Out>(std::in_place, process_(std::move(job.payload), token))};
    } catch (const Cancelled&) {
      const std::lock_guard lock(mutex_);
      const Fate fate = cancelled_ ? Fate::cancelled : Fate::failed;
      return {job.id, fate, std::nullopt, std::current_exception()};
    } catch (...) {
      return {job.id, Fate::failed, std::nullopt, std::current_exception()};
    }
  }

  void work() {
    std::unique_lock lock(mutex_);
    for (;;) {
      changed_.wait(lock, [this] { return cancelled_ || fed_ || !waiting_.empty(); });
      if (cancelled_ || waiting_.empty()) return;
      Job<In> job(std::move(waiting_.front()));
      waiting_.pop_front();
      const std::size_t key = next_key_++;
      const std::stop_token token = sources_[key].get_token();
      ++busy_;
      lock.unlock();
      Outcome<Out> outcome = execute(std::move(job), token);
      lock.lock();
      --busy_;
      sources_.erase(key);
      done_.push_back(std::move(outcome));
      if (hand_ && !ended_) accept_hand();
      changed_.notify_all();
    }
  }

  void tell(Outcome<Out> outcome) {
    report_.count(outcome.fate);
    on_outcome_(std::move(outcome));
  }

  void report_jobs_that_ran() {
    for (;;) {
      std::deque<Outcome<Out>> batch;
      {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] {
          return !done_.empty() || (fed_ && busy_ == 0 && (cancelled_ || waiting_.empty()));
        });
        if (done_.empty()) return;
        batch.swap(done_);
      }
      for (; !batch.empty(); batch.pop_back()) {
        tell(std::move(batch.back()));
        update([this] { --unreported_; });
      }
    }
  }

  // Every other thread has been joined.
  void report_leftovers() {
    if (hand_) accept_hand();
    for (; !waiting_.empty(); waiting_.pop_back()) tell({waiting_.back().id, Fate::never_started});
  }

  Channel<Job<In>>& input_;
  const Process<In, Out>& process_;
  const OnOutcome<Out>& on_outcome_;
  const DrainOptions options_;
  const std::size_t places_;
  std::stop_source intake_;
  Report report_;  // the caller's alone

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Job<In>> hand_;
  std::deque<Job<In>> waiting_;
  std::map<std::size_t, std::stop_source> sources_;  // of the running jobs
  std::size_t busy_ = 0;
  std::deque<Outcome<Out>> done_;
  std::size_t next_key_ = 0;
  std::size_t unreported_ = 0;
  std::optional<Clock::time_point> stopped_at_;
  bool ended_ = false;
  bool last_place_ = false;
  bool hurried_ = false;
  bool cancelled_ = false;
  bool fed_ = false;
  bool over_ = false;
};

template <class In, class Out>
Report run_and_drain(Channel<Job<In>>& input, const Process<In, Out>& process,
                     const OnOutcome<Out>& on_outcome, const DrainOptions& options) {
  if (options.workers == 0) throw std::invalid_argument("workers must be positive");
  return Ledger<In, Out>(input, process, on_outcome, options).run();
}

}  // namespace workerpool
