// Partial order sampling (Yuan, Yang and Gu, CAV 2018): each pending step has a random priority,
// drawn again when a step that conflicts with it runs. A step that drew low waits for long, so
// orders of conflicting steps are sampled more evenly than by a random walk.
#pragma once

#include "explorer/strategies/strategy.hpp"

namespace explorer {

class PartialOrderSampling final : public Strategy {
 public:
  void begin(Priorities& priorities, std::uint32_t /*expected_steps*/) override {
    redraws_conflicts_ = priorities.random.one_in(2);
  }

  void adjust(Priorities& priorities, Thread& self, Threads /*runnable*/) override {
    priorities.redraw(self);
  }

  void chosen(Priorities& priorities, Thread& next, Threads runnable) override {
    if (!redraws_conflicts_ || next.object == nullptr) return;
    for (Thread* other : runnable) {
      const bool both_read = only_reads(*other) && only_reads(next);
      if (other != &next && other->object == next.object && !both_read) priorities.redraw(*other);
    }
  }

 private:
  static bool only_reads(const Thread& thread) {
    return thread.op == Op::load || thread.op == Op::read;
  }

  bool redraws_conflicts_ = true;  // without, it is the paper's basic variant
};

}  // namespace explorer
