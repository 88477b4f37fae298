// Style: std::async runs the workers, and each input has a promise for its output or exception.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <future>
#include <stdexcept>
#include <stop_token>
#include <type_traits>
#include <vector>

#include "types.hpp"

namespace workerpool {

template <class In, class Fn>
auto run_pool(const std::vector<In>& inputs, std::size_t limit, Fn process,
              std::stop_token stop = {})
    -> std::vector<std::invoke_result_t<Fn&, const In&, std::stop_token>> {
  using Out = std::invoke_result_t<Fn&, const In&, std::stop_token>;
  if (limit == 0) throw std::invalid_argument("no workers");
  if (stop.stop_requested()) throw Cancelled();

  std::vector<std::promise<Out>> promises(inputs.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < inputs.size() && !stop.stop_requested(); i = next++) {
      try {
        promises[i].set_value(std::invoke(process, inputs[i], stop));
      } catch (...) {
        promises[i].set_exception(std::current_exception());
      }
    }
  };

  {
    // A future from std::async joins its thread when it is destroyed.
    std::vector<std::future<void>> workers;
    while (workers.size() < std::min(limit, inputs.size())) {
      workers.push_back(std::async(std::launch::async, work));
    }
  }

  if (stop.stop_requested()) throw Cancelled();
  std::vector<Out> outputs;
  for (std::promise<Out>& promise : promises) outputs.push_back(promise.get_future().get());
  return outputs;
}

}  // namespace workerpool
