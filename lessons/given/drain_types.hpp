// The vocabulary of stage 5. It is given: include it, do not edit it.
#pragma once

#include <chrono>
#include <cstddef>
#include <exception>
#include <functional>
#include <optional>
#include <stop_token>

namespace workerpool {

struct DrainOptions {
  std::size_t workers = 1;
  std::size_t backlog = 0;  // how many accepted jobs may wait for a worker
  // How long the work may go on after `stop`. The default is for ever.
  std::chrono::steady_clock::duration grace = std::chrono::steady_clock::duration::max();
  std::stop_token stop = {};   // take no more jobs, and drain
  std::stop_token hurry = {};  // take no more jobs, and cancel
};

enum class Fate { completed, failed, cancelled, never_started };

// What became of one job.
template <class Out>
struct Outcome {
  std::size_t job_id = 0;
  Fate fate = Fate::never_started;
  std::optional<Out> output = std::nullopt;  // set if it completed
  std::exception_ptr error = nullptr;        // set if it failed or was cancelled
};

template <class Out>
using OnOutcome = std::function<void(Outcome<Out>)>;

// Counts rather than lists, so that it is no larger after a million jobs than after one.
struct Report {
  std::size_t completed = 0;
  std::size_t failed = 0;
  std::size_t cancelled = 0;
  std::size_t never_started = 0;

  void count(Fate fate) {
    switch (fate) {
      case Fate::completed: ++completed; break;
      case Fate::failed: ++failed; break;
      case Fate::cancelled: ++cancelled; break;
      case Fate::never_started: ++never_started; break;
    }
  }

  std::size_t total() const { return completed + failed + cancelled + never_started; }
  bool operator==(const Report&) const = default;
};

}  // namespace workerpool
