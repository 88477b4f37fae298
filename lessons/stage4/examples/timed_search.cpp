// Gives a search 100 ms, and asks afterwards why it ended. Run it after step 2.
#include <chrono>
#include <cstdio>
#include <stop_token>
#include <thread>

#include "context.hpp"

using namespace std::chrono_literals;
using namespace workerpool;

void search(std::stop_token stop) {
  while (!stop.stop_requested()) std::this_thread::sleep_for(1ms);  // stands in for real work
}

int main() {
  Context server;
  // [timed]
  Context request(server.token(), 100ms);
  search(request.token());
  std::puts(request.cause() == Cause::deadline_exceeded ? "too slow" : "called off");
  // [/timed]
}
