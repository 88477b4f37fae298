// Style: no Supervisor. The pool runs worker() on its own threads, and the last to leave closes the
// results. The channel itself decides which shutdown is the first.
#pragma once

#include <atomic>
#include <cstddef>
#include <stdexcept>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "channel.hpp"
#include "context.hpp"
#include "types.hpp"
#include "worker.hpp"

namespace workerpool {

template <class In, class Out>
class Pool {
 public:
  Pool(std::size_t workers, Process<In, Out> process, std::stop_token parent = {})
      : process_(std::move(process)), context_(std::move(parent)), remaining_(workers) {
    if (workers == 0) throw std::invalid_argument("no workers");
    try {
      while (threads_.size() < workers) threads_.emplace_back([this] { work(); });
    } catch (...) {
      cancel();
      join();
      throw;
    }
  }

  ~Pool() {
    cancel();
    join();
  }

  Status submit(Job<In> job) { return jobs_.send(std::move(job), context_.token()); }
  Channel<Result<Out>>& results() { return results_; }

  void shutdown() {
    try {
      jobs_.close();
    } catch (const std::logic_error&) {
      // An earlier call has closed it.
    }
  }

  void cancel() { context_.cancel(); }

 private:
  void work() {
    worker<In, Out>(jobs_, results_, process_, context_.token());
    if (--remaining_ == 0) results_.close();
  }

  void join() {
    for (std::thread& thread : threads_) thread.join();
  }

  const Process<In, Out> process_;
  Context context_;
  Channel<Job<In>> jobs_;
  Channel<Result<Out>> results_;
  std::atomic<std::size_t> remaining_;
  std::vector<std::thread> threads_;
};

}  // namespace workerpool
