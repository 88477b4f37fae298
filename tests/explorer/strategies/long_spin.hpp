// Overrules the strategy at a spin. A spinner is usually made to give way, so the others are done
// before a long spin ends. Here it spins to the end alone, and is held back just afterwards: that
// is where code that spins before it sleeps loses a wake-up.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "explorer/strategies/strategy.hpp"

namespace explorer {

class LongSpin {
 public:
  enum class Advice : std::uint8_t { none, go_on, give_way };

  Advice advise(const Thread& self, Random& random) {
    if (&self != spinner_ || !self.can_run()) watch(self);
    const bool repeats =
        self.spins > 0 && std::find(sites_.begin(), sites_.end(), self.site) != sites_.end();
    sites_[self.steps % sites_.size()] = self.site;
    if (repeats) {
      ++turns_;
      return turns_ >= 2 && ++steps_spun_ <= kMostSteps ? Advice::go_on : Advice::none;
    }
    if (std::exchange(turns_, 0) >= kShortestSpin) countdown_ = 1 + random.below(3);
    if (countdown_ == 0) return Advice::none;
    return --countdown_ == 0 ? Advice::give_way : Advice::go_on;
  }

 private:
  static constexpr std::uint32_t kShortestSpin = 8;
  static constexpr std::uint32_t kMostSteps = 8500;  // a schedule, since a spin may have no end

  void watch(const Thread& thread) {
    spinner_ = &thread;
    sites_ = {};
    turns_ = 0;
    countdown_ = 0;
  }

  const Thread* spinner_ = nullptr;
  std::array<const void*, 4> sites_{};  // of its latest steps
  std::uint32_t turns_ = 0;
  std::uint32_t countdown_ = 0;
  std::uint32_t steps_spun_ = 0;
};

}  // namespace explorer
