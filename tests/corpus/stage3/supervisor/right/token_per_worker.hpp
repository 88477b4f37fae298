// Style: a loop of its own instead of worker(), a stop source for each worker and a locked count.
#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "channel.hpp"
#include "types.hpp"

namespace workerpool {

template <class In, class Out>
class Supervisor {
 public:
  Supervisor(std::size_t workers, Channel<Job<In>>& jobs, Process<In, Out> process,
             std::stop_token stop = {})
      : process_(std::move(process)),
        active_(workers),
        sources_(workers),
        link_(std::move(stop), [this] { stop_all(); }) {
    if (workers == 0) throw std::invalid_argument("no workers");
    try {
      for (const std::stop_source& source : sources_) {
        threads_.emplace_back([this, &jobs, token = source.get_token()] { work(jobs, token); });
      }
    } catch (...) {
      stop_all();
      throw;
    }
  }

  ~Supervisor() { stop_all(); }

  Channel<Result<Out>>& results() { return results_; }

 private:
  void work(Channel<Job<In>>& jobs, const std::stop_token& stop) {
    while (std::optional<Job<In>> job = jobs.receive(stop)) {
      Result<Out> result = run(*job, stop);
      results_.send(std::move(result), stop);
    }
    const std::scoped_lock lock(mutex_);
    if (--active_ == 0) results_.close();
  }

  Result<Out> run(Job<In>& job, const std::stop_token& stop) {
    try {
      return {job.id, process_(std::move(job.payload), stop), nullptr};
    } catch (...) {
      return {job.id, std::nullopt, std::current_exception()};
    }
  }

  void stop_all() {
    for (std::stop_source& source : sources_) source.request_stop();
  }

  const Process<In, Out> process_;
  Channel<Result<Out>> results_;
  std::mutex mutex_;
  std::size_t active_;
  std::vector<std::stop_source> sources_;
  std::stop_callback<std::function<void()>> link_;
  std::vector<std::jthread> threads_;  // last, so joined first
};

}  // namespace workerpool
