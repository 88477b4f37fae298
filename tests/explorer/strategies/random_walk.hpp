// Draws the running thread afresh every few steps. Good at windows that need many switches close
// together; poor at holding one thread back for long.
#pragma once

#include "explorer/strategies/strategy.hpp"

namespace explorer {

class RandomWalk final : public Strategy {
 public:
  void begin(Priorities& priorities, std::uint32_t /*expected_steps*/) override {
    stride_ = 1U << priorities.random.below(5);
  }

  void adjust(Priorities& priorities, Thread& self, Threads runnable) override {
    if (self.can_run() && !priorities.random.one_in(stride_)) return;
    for (Thread* thread : runnable) priorities.redraw(*thread);
  }

 private:
  std::uint32_t stride_ = 1;
};

}  // namespace explorer
