// Deliberately wrong: it never ends. See it with `make explore`.
#include <thread>

#include "channel.hpp"

using namespace workerpool;

int main() {
  // [wait]
  Channel<int> letters(3);
  std::jthread clerk([&] {
    while (letters.receive()) continue;
  });

  letters.send(1);
  clerk.join();  // wrong: the clerk is waiting to hear that there are no more
  letters.close();
  // [/wait]
}
