// Picks a few places in the code, and stops every thread that comes to one. With many threads that
// run the same function, this brings them all to the same point while a different thread overtakes
// them, which strategies that treat threads one by one almost never do.
#pragma once

#include <array>

#include "explorer/strategies/strategy.hpp"

namespace explorer {

class Checkpoint final : public Strategy {
 public:
  void begin(Priorities& priorities, std::uint32_t /*expected_steps*/) override {
    known_ = 0;
    odds_ = 2 + priorities.random.below(6);
  }

  void adjust(Priorities& priorities, Thread& self, Threads /*runnable*/) override {
    if (self.can_run() && stops_at(priorities, self.site)) priorities.demote(self);
  }

 private:
  struct Site {
    const void* address;
    bool stops;
  };

  // Decided when a site is first met, so that the decision does not depend on its address.
  bool stops_at(Priorities& priorities, const void* address) {
    for (std::size_t i = 0; i < known_; ++i) {
      if (sites_[i].address == address) return sites_[i].stops;
    }
    if (known_ == sites_.size()) return false;
    sites_[known_] = {address, priorities.random.one_in(odds_)};
    return sites_[known_++].stops;
  }

  std::array<Site, 64> sites_{};
  std::size_t known_ = 0;
  std::uint32_t odds_ = 2;
};

}  // namespace explorer
