// Style: looks at the token itself between all steps, and drops whatever it holds after a stop.
#pragma once

#include <exception>
#include <optional>
#include <stop_token>
#include <utility>

#include "channel.hpp"
#include "types.hpp"

namespace workerpool {

template <class In, class Out>
void worker(Channel<Job<In>>& jobs, Channel<Result<Out>>& results, const Process<In, Out>& process,
            std::stop_token stop) {
  while (!stop.stop_requested()) {
    std::optional<Job<In>> job = jobs.receive(stop);
    if (!job || stop.stop_requested()) break;
    std::optional<Out> output;
    std::exception_ptr error;
    try {
      output.emplace(process(std::move(job->payload), stop));
    } catch (...) {
      error = std::current_exception();
    }
    if (stop.stop_requested()) break;
    results.send(Result<Out>{job->id, std::move(output), std::move(error)}, stop);
  }
}

}  // namespace workerpool
