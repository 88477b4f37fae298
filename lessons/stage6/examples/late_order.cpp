// Deliberately wrong: a token alone does not keep a waiting receiver from taking one more value.
#include <cassert>
#include <stop_token>
#include <thread>

#include "channel.hpp"

using namespace workerpool;

int main() {
  // [barista]
  Channel<int> orders(1);
  std::jthread barista([&](std::stop_token shift_over) {
    const bool took_an_order = orders.receive(shift_over).has_value();
    assert(!took_an_order);  // wrong: the only order comes after the shift, yet this can fail
  });

  barista.request_stop();
  orders.send(1);
  // [/barista]
}
