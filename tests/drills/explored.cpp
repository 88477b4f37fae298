// Runs a drill's check under the explorer. The argument is the number of a wrong version, or 0.
// With "main" it explores the drill's own main instead.
#include "drills/check.hpp"
#include "explorer/search/serve.hpp"

namespace {

constexpr explorer::Budget kBudget{.schedules = 1000, .on_real_threads = 3, .steps = 400'000};

int version = 0;

void run_check() { support::run_guarded(drill::check); }

}  // namespace

int drill::wrong_version() { return version; }

int main(int argc, char** argv) {
  const std::string argument = argc > 1 ? argv[1] : "0";
  if (argument != "main") version = std::stoi(argument);
  const explorer::Outcome outcome = explorer::serve_request(
      {.body = argument == "main" ? drill::run_own_main : run_check}, kBudget);
  return outcome.fault == explorer::Fault::none ? 0 : 1;
}
