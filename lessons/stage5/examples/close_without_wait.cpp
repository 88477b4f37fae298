// Deliberately wrong: the assertion can fail. See it with `make explore`.
#include <atomic>
#include <cassert>
#include <thread>

#include "channel.hpp"

using namespace workerpool;

int main() {
  // [close]
  Channel<int> letters(3);
  std::atomic<int> posted = 0;
  const std::jthread clerk([&] {
    while (letters.receive()) ++posted;
  });

  for (int letter = 1; letter <= 3; ++letter) letters.send(letter);
  letters.close();
  assert(posted == 3);  // wrong: closed is not finished
  // [/close]
}
