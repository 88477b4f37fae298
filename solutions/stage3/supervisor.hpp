// Stage 3: runs the workers, and closes their results when the last one has left.
#pragma once

#include <cstddef>
#include <functional>
#include <stdexcept>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "channel.hpp"
#include "types.hpp"
#include "worker.hpp"

namespace workerpool {

template <class In, class Out>
class Supervisor {
 public:
  Supervisor(std::size_t workers, Channel<Job<In>>& jobs, Process<In, Out> process,
             std::stop_token stop = {})
      : process_(std::move(process)), link_(std::move(stop), [this] { source_.request_stop(); }) {
    if (workers == 0) throw std::invalid_argument("a supervisor needs at least one worker");
    try {
      for (std::size_t i = 0; i < workers; ++i) {
        workers_.emplace_back(
            [this, &jobs] { worker<In, Out>(jobs, results_, process_, source_.get_token()); });
      }
      closer_ = std::jthread([this] { close_after_workers(); });
    } catch (...) {
      // The members' destructors join the workers that did start, so these must be told to leave.
      source_.request_stop();
      throw;
    }
  }

  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  // The members do the rest: `closer_` is joined first, and it has joined the workers.
  ~Supervisor() { source_.request_stop(); }

  Channel<Result<Out>>& results() { return results_; }

 private:
  void close_after_workers() {
    for (std::jthread& thread : workers_) thread.join();
    results_.close();
  }

  // Members are destroyed from the bottom up, so each stands below everything that it uses.
  const Process<In, Out> process_;
  Channel<Result<Out>> results_;
  // A source of our own, because the destructor must stop the workers and a token cannot.
  std::stop_source source_;
  std::stop_callback<std::function<void()>> link_;
  std::vector<std::jthread> workers_;
  std::jthread closer_;
};

}  // namespace workerpool
