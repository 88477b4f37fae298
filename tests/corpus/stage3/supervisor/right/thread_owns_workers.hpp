// Style: the supervising thread starts and owns the workers, and tells the constructor how it went.
#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <semaphore>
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
    if (workers == 0) throw std::invalid_argument("no workers");
    thread_ = std::thread([this, workers, &jobs] { supervise(workers, jobs); });
    started_.acquire();
    if (failure_) {
      thread_.join();
      std::rethrow_exception(failure_);
    }
  }

  ~Supervisor() {
    source_.request_stop();
    thread_.join();
  }

  Channel<Result<Out>>& results() { return results_; }

 private:
  void supervise(std::size_t workers, Channel<Job<In>>& jobs) {
    std::vector<std::jthread> crew;
    try {
      while (crew.size() < workers) {
        crew.emplace_back(
            [this, &jobs] { worker<In, Out>(jobs, results_, process_, source_.get_token()); });
      }
    } catch (...) {
      failure_ = std::current_exception();
      source_.request_stop();
    }
    started_.release();
    crew.clear();
    results_.close();
  }

  const Process<In, Out> process_;
  Channel<Result<Out>> results_;
  std::stop_source source_;
  std::stop_callback<std::function<void()>> link_;
  std::binary_semaphore started_{0};
  std::exception_ptr failure_;
  std::thread thread_;
};

}  // namespace workerpool
