// Probabilistic concurrency testing (Burckhardt et al., ASPLOS 2010): fixed random priorities, and
// a few steps at which the running thread drops to the bottom. Here those steps come by chance at
// the same average rate, because a generated scenario's length is not known beforehand; the
// paper's bound therefore holds only roughly.
#pragma once

#include "explorer/strategies/strategy.hpp"

namespace explorer {

class Pct final : public Strategy {
 public:
  void begin(Priorities& priorities, std::uint32_t expected_steps) override {
    const std::uint32_t changes = 2U << priorities.random.below(3);
    steps_per_change_ = 2 + expected_steps / changes;
  }

  void adjust(Priorities& priorities, Thread& self, Threads /*runnable*/) override {
    if (priorities.random.one_in(steps_per_change_)) priorities.demote(self);
  }

 private:
  std::uint32_t steps_per_change_ = 1;
};

}  // namespace explorer
