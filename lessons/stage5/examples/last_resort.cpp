// A job that ignores its token cannot be ended, but its process can.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <stop_token>
#include <thread>

#include "context.hpp"

using namespace std::chrono_literals;
using namespace workerpool;

int main() {
  // [exit]
  std::jthread stubborn([] { std::this_thread::sleep_for(1h); });
  stubborn.request_stop();  // it does not look

  const Context patience({}, 100ms);
  const std::stop_callback give_up(patience.token(), [&] {
    if (patience.cause() != Cause::deadline_exceeded) return;  // the join came in time
    std::puts("a job ignores its token: leaving without it");
    std::fflush(stdout);
    std::_Exit(EXIT_SUCCESS);  // a real program would report failure
  });
  stubborn.join();
  // [/exit]
}
