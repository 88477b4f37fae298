// Picks a few kinds of step and holds threads back just before those. Most faults in blocking code
// sit in such a gap: between a check and the wait, or between a change and the notify.
#pragma once

#include "explorer/strategies/strategy.hpp"

namespace explorer {

class Ambush final : public Strategy {
 public:
  void begin(Priorities& priorities, std::uint32_t /*expected_steps*/) override {
    const std::uint64_t half_of_the_kinds = priorities.random.next();
    kinds_ = half_of_the_kinds & priorities.random.next();
    odds_ = 1U << priorities.random.below(3);
  }

  void adjust(Priorities& priorities, Thread& self, Threads /*runnable*/) override {
    if (self.state == Thread::State::blocked) {
      // How soon a woken thread gets going decides whether another overtakes it.
      priorities.redraw(self);
    } else if (((kinds_ >> static_cast<int>(self.op)) & 1) != 0 &&
               priorities.random.one_in(odds_)) {
      priorities.demote(self);
    }
  }

 private:
  std::uint64_t kinds_ = 0;  // a bit for each Op
  std::uint32_t odds_ = 1;
};

}  // namespace explorer
