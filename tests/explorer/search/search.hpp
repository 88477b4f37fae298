// Looks for a failing schedule, and explains the one that it finds.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "explorer/search/child.hpp"

namespace explorer {

struct Budget {
  std::uint32_t schedules = 1000;
  std::uint32_t on_real_threads = 2;  // beyond those
  // Ends the search early if schedules are very long, as they are in code that spins.
  std::uint64_t steps = UINT64_MAX;
};

class Search {
 public:
  Search(const Setup& setup, const Budget& budget, std::uint64_t seed);

  // The first failure, or a pass. The same arguments give the same outcome.
  Outcome run();

  // After a failure: shrinks it, and traces it on real threads.
  std::unique_ptr<Story> explain();

 private:
  void run_schedules(std::optional<std::uint32_t> traced_schedule);
  Outcome run_program();

  Setup setup_;
  Budget budget_;
  std::uint64_t seed_;
  ChildRunner runner_;
};

// Runs a story's schedule on real threads in this very process, for a debugger, and then ends it.
[[noreturn]] void replay(Setup setup, const Story& story);

}  // namespace explorer
