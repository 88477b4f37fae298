// Deliberately wrong: it can deadlock. See it with `make explore`.
#include <stop_token>
#include <thread>

#include "channel.hpp"

using namespace workerpool;

int main() {
  // [deaf]
  Channel<int> belt(1);  // nobody is taking crates off it just now
  std::jthread loader([&](std::stop_token stop) {
    for (int crate = 1; !stop.stop_requested(); ++crate) {
      belt.send(crate);  // wrong: while it waits here, nobody looks at the token
    }
  });

  loader.request_stop();
  loader.join();
  // [/deaf]
}
