// Style: each job is a packaged_task, whose future gives the output or the exception.
#pragma once

#include <exception>
#include <future>
#include <optional>
#include <stop_token>
#include <utility>

#include "channel.hpp"
#include "types.hpp"

namespace workerpool {

template <class In, class Out>
void worker(Channel<Job<In>>& jobs, Channel<Result<Out>>& results, const Process<In, Out>& process,
            std::stop_token stop) {
  const auto run = [&](Job<In>& job) -> Result<Out> {
    std::packaged_task<Out()> task([&] { return process(std::move(job.payload), stop); });
    task();
    try {
      return {job.id, task.get_future().get(), nullptr};
    } catch (...) {
      return {job.id, std::nullopt, std::current_exception()};
    }
  };
  for (;;) {
    std::optional<Job<In>> job = jobs.receive(stop);
    if (!job) return;
    Result<Out> result = run(*job);
    if (results.send(std::move(result), stop) != Status::ok) return;
  }
}

}  // namespace workerpool
