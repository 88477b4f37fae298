// Deliberately wrong: a data race. See it with `make run`.
#include <thread>
#include <vector>

int main() {
  // [bits]
  std::vector<bool> passed(2);
  const std::jthread first([&] { passed[0] = true; });
  const std::jthread second([&] { passed[1] = true; });  // wrong: the same word of memory
  // [/bits]
}
