#include "drills/check.hpp"

extern "C" int explored_main();  // the build has renamed it

namespace drill {

void run_own_main() { expect_equal("What main returns", explored_main(), 0); }

void expect(bool holds, const char* otherwise) {
  if (!holds) explorer::fail(explorer::Fault::assertion, otherwise);
}

void expect_equal(const char* what, long actual, long expected) {
  if (actual == expected) return;
  std::array<char, 300> message{};
  std::snprintf(message.data(), message.size(), "%s is %ld, but should be %ld.", what, actual,
                expected);
  expect(false, message.data());
}

}  // namespace drill
