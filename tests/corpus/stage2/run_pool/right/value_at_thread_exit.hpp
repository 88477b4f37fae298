// Style: each worker reports through promise::set_value_at_thread_exit; the caller reads the
// futures, then joins.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <future>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <string>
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
  if (limit == 0) throw std::invalid_argument("limit is zero");
  std::vector<std::optional<Out>> slots(inputs.size());
  std::vector<std::exception_ptr> errors(inputs.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    while (!stop.stop_requested()) {
      const std::size_t i = next++;
      if (i >= inputs.size()) return;
      try {
        slots[i].emplace(std::invoke(process, inputs[i], stop));
      } catch (...) {
        errors[i] = std::current_exception();
      }
    }
  };
  const std::size_t count = std::min(limit, inputs.size());
  {
    std::vector<std::promise<std::string>> promises(count);
    std::vector<std::future<std::string>> reports;
    for (auto& promise : promises) reports.push_back(promise.get_future());
    std::vector<std::jthread> threads;
    for (auto& promise : promises) {
      threads.emplace_back([&work, own = &promise] {
        work();
        own->set_value_at_thread_exit("done");
      });
    }
    for (auto& report : reports) report.get();
  }
  if (stop.stop_requested()) throw Cancelled();
  std::vector<Out> outputs;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (errors[i]) std::rethrow_exception(errors[i]);
    outputs.push_back(std::move(*slots[i]));
  }
  return outputs;
}

}  // namespace workerpool
