// A pool from start to finish. Run it after step 3.
#include <cstddef>
#include <cstdio>
#include <stop_token>
#include <thread>

#include "pool.hpp"

using namespace workerpool;

std::size_t square(std::size_t number, std::stop_token /*stop*/) { return number * number; }

int main() {
  // [use]
  Pool<std::size_t, std::size_t> pool(3, square);
  const std::jthread feeder([&] {
    for (std::size_t id = 1; id <= 10; ++id) {
      if (pool.submit({id, id}) != Status::ok) break;  // the pool is ending: stop feeding it
    }
    pool.shutdown();
  });

  std::size_t sum = 0;
  for (auto result : pool.results()) sum += *result.output;
  std::printf("the squares add up to %zu\n", sum);
  // [/use]
}
