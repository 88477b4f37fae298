// One mutex and one condition variable, with no supervisor or context. It takes a job only when
// there is a place for it, so it never has one in hand.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <vector>

#include "channel.hpp"
#include "drain_types.hpp"

namespace workerpool {

template <class In, class Out>
class Run {
  using Clock = std::chrono::steady_clock;

 public:
  Run(Channel<Job<In>>& input, const Process<In, Out>& process, const DrainOptions& options)
      : input_(input), process_(process), options_(options) {}

  ~Run() {
    cancel();
    for (std::thread& thread : threads_) thread.join();
  }

  Report go(const OnOutcome<Out>& on_outcome) {
    const std::stop_callback on_stop(options_.stop, [this] { stop(); });
    const std::stop_callback on_hurry(options_.hurry, [this] { cancel(); });
    for (std::size_t i = 0; i < options_.workers; ++i) threads_.emplace_back([this] { work(); });
    threads_.emplace_back([this] { time(); });
    threads_.emplace_back([this] { feed(); });
    Report report;
    while (std::optional<Outcome<Out>> outcome = next_outcome()) {
      report.count(outcome->fate);
      on_outcome(std::move(*outcome));
    }
    return report;
  }

 private:
  template <class Change>
  void update(Change change) {
    const std::lock_guard lock(mutex_);
    change();
    changed_.notify_all();
  }

  void stop() {
    intake_.request_stop();
    update([&] { stopped_at_ = Clock::now(); });
  }

  void cancel() {
    intake_.request_stop();
    work_.request_stop();
    update([] {});
  }

  bool has_place() const {
    const std::size_t open = queue_.size() + running_ + outcomes_.size();
    return open < options_.workers || open - options_.workers < options_.backlog;
  }

  void feed() {
    while (true) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return has_place() || intake_.stop_requested(); });
      lock.unlock();
      std::optional<Job<In>> job = input_.receive(intake_.get_token());
      if (!job) break;
      update([&] { queue_.push_back(std::move(*job)); });
    }
    update([&] { fed_ = true; });
  }

  void time() {
    std::unique_lock lock(mutex_);
    const auto cancelled = [&] { return work_.stop_requested(); };
    changed_.wait(lock, [&] { return stopped_at_ || cancelled(); });
    if (cancelled() || options_.grace >= Clock::time_point::max() - *stopped_at_) return;
    if (options_.grace.count() > 0) {
      changed_.wait_until(lock, *stopped_at_ + options_.grace, cancelled);
    }
    lock.unlock();
    cancel();
  }

  void work() {
    while (true) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] { return !queue_.empty() || work_.stop_requested(); });
      if (work_.stop_requested()) return;
      Job<In> job = std::move(queue_.front());
      queue_.pop_front();
      ++running_;
      lock.unlock();
      Outcome<Out> outcome{job.id, Fate::failed};
      try {
        outcome.output.emplace(process_(std::move(job.payload), work_.get_token()));
        outcome.fate = Fate::completed;
      } catch (const Cancelled&) {
        if (work_.stop_requested()) outcome.fate = Fate::cancelled;
        outcome.error = std::current_exception();
      } catch (...) {
        outcome.error = std::current_exception();
      }
      update([&] { --running_, outcomes_.push_back(std::move(outcome)); });
    }
  }

  std::optional<Outcome<Out>> next_outcome() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] {
      return !outcomes_.empty() ||
             (queue_.empty() ? fed_ && running_ == 0 : work_.stop_requested());
    });
    std::optional<Outcome<Out>> outcome;
    if (!outcomes_.empty()) {
      outcome.emplace(std::move(outcomes_.front()));
      outcomes_.pop_front();
    } else if (!queue_.empty()) {
      outcome.emplace(Outcome<Out>{queue_.back().id});
      queue_.pop_back();
    }
    changed_.notify_all();
    return outcome;
  }

  Channel<Job<In>>& input_;
  const Process<In, Out>& process_;
  const DrainOptions& options_;
  std::stop_source intake_;
  std::stop_source work_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job<In>> queue_;
  std::deque<Outcome<Out>> outcomes_;
  std::size_t running_ = 0;
  bool fed_ = false;
  std::optional<Clock::time_point> stopped_at_;
  std::vector<std::thread> threads_;
};

template <class In, class Out>
Report run_and_drain(Channel<Job<In>>& input, const Process<In, Out>& process,
                     const OnOutcome<Out>& on_outcome, const DrainOptions& options) {
  if (options.workers == 0) throw std::invalid_argument("no workers");
  return Run<In, Out>(input, process, options).go(on_outcome);
}

}  // namespace workerpool
