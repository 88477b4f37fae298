#include "explorer/search/serve.hpp"

#include <cstdlib>
#include <stdexcept>
#include <string>

#include "explorer/search/request.hpp"

namespace explorer {
Outcome serve_request(Setup setup, Budget budget) {
  setup.races_fail = std::getenv(request::kAllowRaces) == nullptr;
  if (const char* path = std::getenv(request::kReplayFile)) {
    const auto story = request::load<Story>(path);
    if (!story) throw std::runtime_error(std::string("cannot read ") + path);
    replay(setup, *story);
  }
  if (const char* schedules = std::getenv(request::kSchedules)) {
    const std::uint64_t steps_each = budget.steps / budget.schedules;
    budget.schedules = static_cast<std::uint32_t>(std::stoul(schedules));
    budget.on_real_threads = std::min(budget.on_real_threads, budget.schedules);
    budget.steps = std::max(budget.steps, steps_each * budget.schedules);
  }
  const char* seed = std::getenv(request::kSeed);
  Search search(setup, budget, seed != nullptr ? std::stoull(seed) : 0);
  const Outcome outcome = search.run();
  request::deliver(outcome, request::kOutcomeFile);
  if (outcome.fault != Fault::none && std::getenv(request::kStoryFile) != nullptr) {
    request::deliver(*search.explain(), request::kStoryFile);
  }
  return outcome;
}

}  // namespace explorer
