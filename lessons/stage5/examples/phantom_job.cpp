// Deliberately wrong: the assertion fails. See it with `make explore`.
#include <cassert>

#include "channel.hpp"

using namespace workerpool;

void ship([[maybe_unused]] int order) { assert(order != 0); }

int main() {
  Channel<int> orders(1);
  orders.send(17);
  orders.close();
  // [phantom]
  while (true) {
    const int order = orders.receive().value_or(0);  // wrong: "no more" becomes order 0
    ship(order);
  }
  // [/phantom]
}
