// Threads take turns of the same few steps. Faults that need many exact switches in a row are often
// this regular, and chance alone would almost never produce them.
#pragma once

#include "explorer/strategies/strategy.hpp"

namespace explorer {

class Lockstep final : public Strategy {
 public:
  void begin(Priorities& priorities, std::uint32_t /*expected_steps*/) override {
    turn_ = 1 + priorities.random.below(4);
    offset_ = priorities.random.below(turn_);
  }

  void adjust(Priorities& priorities, Thread& self, Threads /*runnable*/) override {
    // A thread that is starting others goes on, so that they begin together.
    const bool is_starting = self.op == Op::spawn || self.op == Op::start;
    if (!is_starting && self.steps % turn_ == offset_) priorities.demote(self);
  }

 private:
  std::uint32_t turn_ = 1;
  std::uint32_t offset_ = 0;
};

}  // namespace explorer
