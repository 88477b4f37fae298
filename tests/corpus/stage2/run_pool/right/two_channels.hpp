// Style: the caller feeds indices through one channel and collects results from another.
#pragma once

#include <algorithm>
#include <cstddef>
#include <exception>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

#include "channel.hpp"
#include "types.hpp"

namespace workerpool {

template <class In, class Fn>
auto run_pool(const std::vector<In>& inputs, std::size_t limit, Fn process,
              std::stop_token stop = {})
    -> std::vector<std::invoke_result_t<Fn&, const In&, std::stop_token>> {
  using Out = std::invoke_result_t<Fn&, const In&, std::stop_token>;
  if (limit == 0) throw std::invalid_argument("no workers");

  Channel<std::size_t> indices;
  Channel<Result<Out>> results(inputs.size());  // room for all, as nobody reads until the end
  const auto work = [&] {
    while (const std::optional<std::size_t> index = indices.receive(stop)) {
      Result<Out> result{*index, std::nullopt, nullptr};
      try {
        result.output.emplace(std::invoke(process, inputs[*index], stop));
      } catch (...) {
        result.error = std::current_exception();
      }
      results.send(std::move(result));
    }
  };

  {
    std::vector<std::jthread> workers;
    try {
      while (workers.size() < std::min(limit, inputs.size())) workers.emplace_back(work);
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (indices.send(i, stop) != Status::ok) break;
      }
    } catch (...) {
      indices.close();
      throw;
    }
    indices.close();
  }
  results.close();

  if (stop.stop_requested()) throw Cancelled();
  std::map<std::size_t, Result<Out>> by_index;
  while (auto result = results.receive()) by_index.emplace(result->job_id, std::move(*result));
  std::vector<Out> outputs;
  for (auto& [index, result] : by_index) {
    if (result.error) std::rethrow_exception(result.error);
    outputs.push_back(std::move(*result.output));
  }
  return outputs;
}

}  // namespace workerpool
