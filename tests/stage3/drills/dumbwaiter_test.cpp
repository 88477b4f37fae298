#include "drills/check.hpp"

#include "drills/dumbwaiter.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  Counter made;
  Log eaten;
  serve(
      5, [&] { return made.add(); },
      [&](int dish) {
        if (dish == 1) {
          settle();
          expect(made.count() > 1, "The cook must go on cooking while the caller eats.");
          expect(made.count() <= 3, "The cook is further ahead than a lift for one dish allows.");
        }
        eaten.add(dish);
      });
  expect(eaten.in_order() == std::vector{1, 2, 3, 4, 5}, "Each dish must be eaten once, in order.");
}
