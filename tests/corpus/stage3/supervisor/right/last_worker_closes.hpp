// Style: no supervising thread. The last worker to leave closes the results.
#pragma once

#include <atomic>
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
      : process_(std::move(process)),
        link_(std::move(stop), [this] { source_.request_stop(); }),
        remaining_(workers) {
    if (workers == 0) throw std::invalid_argument("no workers");
    try {
      while (threads_.size() < workers) threads_.emplace_back([this, &jobs] { work(jobs); });
    } catch (...) {
      stop_and_join();
      throw;
    }
  }

  ~Supervisor() { stop_and_join(); }

  Channel<Result<Out>>& results() { return results_; }

 private:
  void work(Channel<Job<In>>& jobs) {
    worker<In, Out>(jobs, results_, process_, source_.get_token());
    if (remaining_.fetch_sub(1, std::memory_order_acq_rel) == 1) results_.close();
  }

  void stop_and_join() {
    source_.request_stop();
    for (std::thread& thread : threads_) thread.join();
  }

  const Process<In, Out> process_;
  Channel<Result<Out>> results_;
  std::stop_source source_;
  std::stop_callback<std::function<void()>> link_;
  std::atomic<std::size_t> remaining_;
  std::vector<std::thread> threads_;
};

}  // namespace workerpool
