// Style: std::async runs the workers, which count down a latch that a closing task waits for.
#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <latch>
#include <stdexcept>
#include <stop_token>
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
      : process_(std::move(process)),
        link_(std::move(stop), [this] { source_.request_stop(); }),
        left_(static_cast<std::ptrdiff_t>(workers)) {
    if (workers == 0) throw std::invalid_argument("no workers");
    tasks_.reserve(workers + 1);
    const auto work = [this, &jobs] {
      worker<In, Out>(jobs, results_, process_, source_.get_token());
      left_.count_down();
    };
    const auto close = [this] {
      left_.wait();
      results_.close();
    };
    try {
      for (std::size_t i = 0; i < workers; ++i) start(work);
      // Last: had a worker failed to start, the latch would never open.
      start(close);
    } catch (...) {
      source_.request_stop();
      throw;
    }
  }

  ~Supervisor() { source_.request_stop(); }

  Channel<Result<Out>>& results() { return results_; }

 private:
  template <class Task>
  void start(Task task) {
    tasks_.push_back(std::async(std::launch::async, task));
  }

  const Process<In, Out> process_;
  Channel<Result<Out>> results_;
  std::stop_source source_;
  std::stop_callback<std::function<void()>> link_;
  std::latch left_;
  std::vector<std::future<void>> tasks_;  // last: destroying them joins their threads
};

}  // namespace workerpool
