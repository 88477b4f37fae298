// Stage 3: the loop that turns jobs into results.
#pragma once

#include <exception>
#include <optional>
#include <stop_token>
#include <utility>

#include "channel.hpp"
#include "types.hpp"

namespace workerpool {

// Closes neither channel: other workers may share both, and it cannot know when they are done.
template <class In, class Out>
void worker(Channel<Job<In>>& jobs, Channel<Result<Out>>& results, const Process<In, Out>& process,
            std::stop_token stop) {
  while (std::optional<Job<In>> job = jobs.receive(stop)) {
    Result<Out> result{job->id, std::nullopt, nullptr};
    try {
      result.output.emplace(process(std::move(job->payload), stop));
    } catch (...) {
      // Not only std::exception: anything that escapes a thread ends the process.
      result.error = std::current_exception();
    }
    // With the token, because after a stop there may be no reader left.
    if (results.send(std::move(result), stop) != Status::ok) return;
  }
}

}  // namespace workerpool
