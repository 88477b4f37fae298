// A strategy decides who runs by setting priorities: the highest that can run does.
#pragma once

#include <cstdint>

#include "explorer/engine/random.hpp"
#include "explorer/engine/thread.hpp"

namespace explorer {

class Priorities {
 public:
  constexpr explicit Priorities(std::uint64_t seed = 0) : random(seed) {}

  void redraw(Thread& thread) { thread.priority = kDrawn + random.below(kDrawn); }
  // Below all others, so that it runs again only when they cannot.
  void demote(Thread& thread) { thread.priority = --lowest_; }

  Random random;

 private:
  static constexpr std::uint64_t kDrawn = std::uint64_t{1} << 32;
  std::uint64_t lowest_ = kDrawn;
};

class Strategy {
 public:
  virtual void begin(Priorities& priorities, std::uint32_t expected_steps) = 0;
  // `self` has reached its next step, or has blocked.
  virtual void adjust(Priorities& priorities, Thread& self, Threads runnable) = 0;
  virtual void chosen(Priorities& /*priorities*/, Thread& /*next*/, Threads /*runnable*/) {}

 protected:
  ~Strategy() = default;
};

}  // namespace explorer
