// Style: a latch holds the workers until all have started, and `process` gets a linked token.
// Inputs are claimed from the back.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <latch>
#include <memory>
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

  std::stop_source linked;
  const std::stop_callback link(stop, [&] { linked.request_stop(); });
  std::vector<std::unique_ptr<Out>> done(inputs.size());
  std::vector<std::exception_ptr> errors(inputs.size());
  std::atomic<std::size_t> claimed = 0;
  std::latch gate(1);
  const auto work = [&] {
    gate.wait();
    // The caller's token as well, because the linked one stops a moment later.
    while (!stop.stop_requested() && !linked.stop_requested()) {
      const std::size_t count = ++claimed;
      if (count > inputs.size()) return;
      const std::size_t index = inputs.size() - count;
      try {
        done[index] =
            std::make_unique<Out>(std::invoke(process, inputs[index], linked.get_token()));
      } catch (...) {
        errors[index] = std::current_exception();
      }
    }
  };

  {
    std::vector<std::jthread> workers;
    try {
      while (workers.size() < std::min(limit, inputs.size())) workers.emplace_back(work);
    } catch (...) {
      linked.request_stop();
      gate.count_down();
      throw;
    }
    gate.count_down();
  }

  if (stop.stop_requested()) throw Cancelled();
  std::vector<Out> outputs;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (errors[i]) std::rethrow_exception(errors[i]);
    outputs.push_back(std::move(*done[i]));
  }
  return outputs;
}

}  // namespace workerpool
