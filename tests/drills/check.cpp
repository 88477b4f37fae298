#include "drills/check.hpp"

namespace drill {

void expect_equal(const char* what, long actual, long expected) {
  if (actual == expected) return;
  std::array<char, 300> message{};
  std::snprintf(message.data(), message.size(), "%s is %ld, but should be %ld.", what, actual,
                expected);
  expect(false, message.data());
}

}  // namespace drill
