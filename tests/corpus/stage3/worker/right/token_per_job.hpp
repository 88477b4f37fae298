// Style: each job gets a fresh token, linked to the worker's while the job and its send last.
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
  while (std::optional<Job<In>> job = jobs.receive(stop)) {
    std::stop_source source;
    const std::stop_callback link(stop, [&source] { source.request_stop(); });
    Result<Out> result{job->id, std::nullopt, nullptr};
    try {
      result.output.emplace(process(std::move(job->payload), source.get_token()));
    } catch (...) {
      result.error = std::current_exception();
    }
    results.send(std::move(result), source.get_token());
  }
}

}  // namespace workerpool
