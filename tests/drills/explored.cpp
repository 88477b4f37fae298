// Runs a drill's check under the explorer. The argument is the number of a wrong version, or 0.
// With "main" it explores the drill's own main instead, which the build has renamed.
#include <cstdlib>
#include <string_view>

#include "drills/check.hpp"
#include "explorer/search/serve.hpp"

extern "C" int explored_main();

namespace {

constexpr explorer::Budget kBudget{.schedules = 1000, .on_real_threads = 3, .steps = 400'000};

int version = 0;

void run_check() { support::run_guarded(drill::check); }
void run_main() { drill::expect_equal("What main returns", explored_main(), 0); }

}  // namespace

int drill::wrong_version() { return version; }

void drill::expect(bool holds, const char* otherwise) {
  if (!holds) explorer::fail(explorer::Fault::assertion, otherwise);
}

int main(int argc, char** argv) {
  const std::string_view argument = argc > 1 ? argv[1] : "0";
  version = std::atoi(argument.data());
  const explorer::Outcome outcome =
      explorer::serve_request({.body = argument == "main" ? run_main : run_check}, kBudget);
  return outcome.fault == explorer::Fault::none ? 0 : 1;
}
