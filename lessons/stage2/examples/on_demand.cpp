// A limit without standing workers: take a permit, then start a thread. Run it after step 1.
#include <chrono>
#include <cstdio>
#include <thread>
#include <vector>

#include "channel.hpp"

using namespace std::chrono_literals;
using namespace workerpool;

void download(int file) {
  std::this_thread::sleep_for(200ms);
  std::printf("file %d is here\n", file);
}

int main() {
  // [limiter]
  struct Permit {};
  Channel<Permit> in_use(2);
  std::vector<std::jthread> threads;
  for (int file = 0; file < 6; ++file) {
    in_use.send({});  // waits while both permits are taken
    threads.emplace_back([&in_use, file] {
      download(file);
      in_use.receive();  // gives the permit back
    });
  }
  // [/limiter]
}
