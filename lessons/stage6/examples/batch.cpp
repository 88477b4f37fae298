// `stop` as the way to wait for a batch. Run it after step 2.
#include <array>
#include <cstddef>
#include <cstdio>

#include "elastic_pool.hpp"

using namespace workerpool;

int main() {
  // [batch]
  std::array<std::size_t, 10> squares{};  // above the pool, so that it outlives the jobs
  ElasticPool<std::size_t> pool(4);
  for (int i = 0; i < 3; ++i) {
    pool.add_worker([&](std::size_t n) { squares[n] = n * n; });
  }

  for (std::size_t n = 0; n < squares.size(); ++n) {
    if (pool.delegate(n) != Status::ok) return 1;
  }
  const std::size_t dropped = pool.stop();
  std::printf("9 squared is %zu, and %zu jobs were dropped\n", squares[9], dropped);
  // [/batch]
}
