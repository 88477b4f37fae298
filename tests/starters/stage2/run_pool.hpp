// Stage 2: process a batch of inputs, with at most `limit` calls running at once.
//
// Lesson: lessons/stage2/README.md
// Check:  make check-stage2 ONLY=run_pool
//
// The rules. G1-G6 in lessons/rules.md apply as well.
//
// R1  Every input is processed exactly once, and the outputs are in the order of the inputs. `Out`
//     may be `bool`. With no inputs there are no outputs.
// R2  No more than `limit` threads are started (the calling thread may work as well), and no more
//     than `limit` calls of `process` run at once. While fewer run, no input is kept waiting.
// R3  When calls throw, all the other calls still run. Afterwards `run_pool` rethrows the
//     exception of the input with the lowest index.
// R4  `process` sees `stop` through the token that it is given. After a stop each worker starts at
//     most one more input, and none is started if the token had stopped beforehand. If the stop
//     comes before the last call has returned, `run_pool` throws `Cancelled`, in preference to
//     R3's exception; if it comes later, either outcome is right. `std::invalid_argument` goes
//     first and `Cancelled` second, even when there are no inputs.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

#include "channel.hpp"
#include "todo.hpp"
#include "types.hpp"

namespace workerpool {

// `process` has the shape `Out process(const In&, std::stop_token)`. Several threads call it.
template <class In, class Fn>
auto run_pool([[maybe_unused]] const std::vector<In>& inputs, [[maybe_unused]] std::size_t limit,
              [[maybe_unused]] Fn process, [[maybe_unused]] std::stop_token stop = {})
    -> std::vector<std::invoke_result_t<Fn&, const In&, std::stop_token>> {
  using Out [[maybe_unused]] = std::invoke_result_t<Fn&, const In&, std::stop_token>;

  // TODO (step 4): Share the inputs among the workers, wait for them, and gather the outputs.
  // Take it a rule at a time: R1 and R2, then R3, then R4, and G5 last.
  todo("run_pool");
}

}  // namespace workerpool
