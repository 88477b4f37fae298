#include "drills/check.hpp"

#include "drills/movers.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  const int cores = any_of("cores", {1, 0, 2, 4});
  Log carried;
  Gauge carrying;
  Gate may_finish;
  auto call = in_background([&] {
    carry_all(cores, 4, [&](int box) {
      const Gauge::Inside inside(carrying);
      may_finish.wait();
      carried.add(box);
    });
  });
  settle();
  may_finish.open();
  call.join();
  expect(carried.sorted() == std::vector{0, 1, 2, 3}, "Not every box was carried exactly once.");
  const int movers = cores == 4 ? 3 : 1;
  expect_equal("The number of threads started", threads_started(), movers);
  expect_equal("The number of boxes carried at once", carrying.peak(), movers);
}
