// Style: a helper `pack` in namespace workerpool wraps a call in a packaged_task.
#pragma once

#include <exception>
#include <future>
#include <stop_token>
#include <utility>

#include "channel.hpp"
#include "types.hpp"

namespace workerpool {

template <class Call>
auto pack(Call&& call) {
  return std::packaged_task<decltype(call())()>(std::forward<Call>(call));
}

template <class In, class Out>
void worker(Channel<Job<In>>& jobs, Channel<Result<Out>>& results, const Process<In, Out>& process,
            std::stop_token stop) {
  while (auto job = jobs.receive(stop)) {
    auto task = pack([&] { return process(std::move(job->payload), stop); });
    auto future = task.get_future();
    task();
    Result<Out> result{job->id, std::nullopt, nullptr};
    try {
      result.output.emplace(future.get());
    } catch (...) {
      result.error = std::current_exception();
    }
    if (results.send(std::move(result), stop) != Status::ok) return;
  }
}

}  // namespace workerpool
