// Stage 2: process a batch with at most `limit` calls at once.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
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
  if (limit == 0) throw std::invalid_argument("run_pool needs a limit of at least one");

  // Each input has a slot that only one worker writes, so the slots need no lock. A plain
  // vector<Out> would not do: Out may lack a default constructor, and vector<bool> shares words.
  struct Slot {
    std::optional<Out> output;
    std::exception_ptr error;
  };
  std::vector<Slot> slots(inputs.size());

  // The inputs are all here already, so the next unclaimed index is all the queue there is. One
  // index for all workers would be correct, but with short jobs their cores would fight over it.
  // So each worker has a share of its own, on a cache line of its own.
  struct alignas(64) Share {
    std::atomic<std::size_t> next;
    std::size_t end;
  };
  std::vector<Share> shares(std::min(limit, inputs.size()));
  for (std::size_t i = 0; i < shares.size(); ++i) {
    shares[i].next = inputs.size() * i / shares.size();
    shares[i].end = inputs.size() * (i + 1) / shares.size();
  }

  const auto work_through = [&](Share& share) {
    while (!stop.stop_requested()) {
      const std::size_t index = share.next.fetch_add(1);
      if (index >= share.end) return;
      try {
        slots[index].output.emplace(std::invoke(process, inputs[index], stop));
      } catch (...) {
        slots[index].error = std::current_exception();
      }
    }
  };
  // Its own share first, and then the others', so that no input waits behind a slow one.
  const auto work = [&](std::size_t own) {
    for (std::size_t i = 0; i < shares.size(); ++i) work_through(shares[(own + i) % shares.size()]);
  };

  {
    // Leaving this block joins the workers, also when one of them fails to start.
    std::vector<std::jthread> workers;
    for (std::size_t i = 0; i < shares.size(); ++i) workers.emplace_back(work, i);
  }

  // First, because a stop may have left slots empty.
  if (stop.stop_requested()) throw Cancelled();

  std::vector<Out> outputs;
  outputs.reserve(slots.size());
  for (Slot& slot : slots) {
    if (slot.error) std::rethrow_exception(slot.error);
    outputs.push_back(std::move(*slot.output));
  }
  return outputs;
}

}  // namespace workerpool
