// Stage 4: the whole pool, with a gentle way to end (shutdown) and an abrupt one (cancel).
#pragma once

#include <cstddef>
#include <mutex>
#include <stop_token>
#include <utility>

#include "channel.hpp"
#include "context.hpp"
#include "supervisor.hpp"
#include "types.hpp"

namespace workerpool {

template <class In, class Out>
class Pool {
 public:
  Pool(std::size_t workers, Process<In, Out> process, std::stop_token parent = {})
      : context_(std::move(parent)),
        supervisor_(workers, jobs_, std::move(process), context_.token()) {}

  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;

  // The supervisor stops only its own token. A job that waits in submit watches the context's,
  // and must be released before the supervisor can join its worker.
  ~Pool() { cancel(); }

  // The channel settles every race with shutdown and cancel under its own lock.
  Status submit(Job<In> job) { return jobs_.send(std::move(job), context_.token()); }

  Channel<Result<Out>>& results() { return supervisor_.results(); }

  // Unlike a flag, call_once holds later callers until the channel really is closed.
  void shutdown() {
    std::call_once(shutdown_once_, [this] { jobs_.close(); });
  }

  void cancel() { context_.cancel(); }

 private:
  Context context_;
  Channel<Job<In>> jobs_;
  std::once_flag shutdown_once_;
  // Last, so that the workers are joined while everything that a job may call still exists.
  Supervisor<In, Out> supervisor_;
};

}  // namespace workerpool
