#include "stage6/terminations.hpp"

#include <exception>

#include "explorer/explorer.hpp"

namespace support {
namespace {

int held = 0;

[[noreturn]] void hold() {
  ++held;
  while (true) explorer::await(&held);
}

}  // namespace

void hold_terminating_threads() { std::set_terminate(hold); }
int terminations() { return held; }

}  // namespace support
