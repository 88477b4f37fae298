// Handles values that cannot be copied or default constructed.
#include <cstdio>
#include <memory>
#include <optional>
#include <utility>

#include "channel.hpp"

using namespace workerpool;

using Parcel = std::unique_ptr<int>;

void deliver(Parcel parcel) { std::printf("delivered parcel %d\n", *parcel); }

int main() {
  Channel<Parcel> van(2);
  van.send(std::make_unique<int>(1));
  van.send(std::make_unique<int>(2));
  van.close();

  // [loop]
  while (std::optional<Parcel> parcel = van.receive()) {
    deliver(std::move(*parcel));
  }
  // [/loop]
}
