// Style: a bare stop_source instead of a Context, and a flag under a mutex instead of call_once.
#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <stop_token>
#include <utility>

#include "channel.hpp"
#include "supervisor.hpp"
#include "types.hpp"

namespace workerpool {

template <class In, class Out>
class Pool {
 public:
  Pool(std::size_t workers, Process<In, Out> process, std::stop_token parent = {})
      : link_(std::move(parent), [this] { cancel(); }),
        supervisor_(workers, jobs_, std::move(process), source_.get_token()) {}

  ~Pool() { cancel(); }

  Status submit(Job<In> job) { return jobs_.send(std::move(job), source_.get_token()); }
  Channel<Result<Out>>& results() { return supervisor_.results(); }

  void shutdown() {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(shut_down_, true)) jobs_.close();
  }

  void cancel() { source_.request_stop(); }

 private:
  std::mutex mutex_;
  bool shut_down_ = false;
  Channel<Job<In>> jobs_;
  std::stop_source source_;
  std::stop_callback<std::function<void()>> link_;
  Supervisor<In, Out> supervisor_;
};

}  // namespace workerpool
