// Style: the caller is one of the workers, and one mutex guards all that they share.
#pragma once

#include <algorithm>
#include <cstddef>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

#include "types.hpp"

namespace workerpool {

template <class In, class Fn>
auto run_pool(const std::vector<In>& inputs, std::size_t limit, Fn process,
              std::stop_token stop = {})
    -> std::vector<std::invoke_result_t<Fn&, const In&, std::stop_token>> {
  using Out = std::invoke_result_t<Fn&, const In&, std::stop_token>;
  if (limit == 0) throw std::invalid_argument("no workers");

  std::mutex mutex;
  std::size_t next = 0;
  std::map<std::size_t, Out> done;
  std::map<std::size_t, std::exception_ptr> errors;
  const auto claim = [&]() -> std::optional<std::size_t> {
    const std::scoped_lock lock(mutex);
    if (next == inputs.size() || stop.stop_requested()) return std::nullopt;
    return next++;
  };
  const auto work = [&] {
    while (const std::optional<std::size_t> index = claim()) {
      try {
        Out output = std::invoke(process, inputs[*index], stop);
        const std::scoped_lock lock(mutex);
        done.emplace(*index, std::move(output));
      } catch (...) {
        const std::scoped_lock lock(mutex);
        errors.emplace(*index, std::current_exception());
      }
    }
  };

  {
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < std::min(limit, inputs.size())) helpers.emplace_back(work);
    work();
  }

  if (stop.stop_requested()) throw Cancelled();
  if (!errors.empty()) std::rethrow_exception(errors.begin()->second);
  std::vector<Out> outputs;
  for (auto& entry : done) outputs.push_back(std::move(entry.second));
  return outputs;
}

}  // namespace workerpool
