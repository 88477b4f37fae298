// A sender whose reader has gone can be joined only if its send watches a token.
#include <cstdio>
#include <stop_token>
#include <thread>

#include "channel.hpp"

using namespace workerpool;

int main() {
  // [leave]
  Channel<int> readings;
  std::stop_source source;
  std::thread sensor([&readings, stop = source.get_token()] {
    int reading = 20;
    while (readings.send(reading, stop) == Status::ok) ++reading;
  });

  std::printf("one reading is enough: %d\n", *readings.receive());
  source.request_stop();
  sensor.join();
  // [/leave]
}
