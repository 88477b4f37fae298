// Two services with the same mean, and very different users.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

void describe(const char* name, const std::vector<int>& milliseconds) {
  const int total = std::reduce(milliseconds.begin(), milliseconds.end());
  std::printf("%-7s mean %zu ms, worst %d ms\n", name, total / milliseconds.size(),
              *std::max_element(milliseconds.begin(), milliseconds.end()));
}

int main() {
  // [services]
  const std::vector<int> steady(100, 30);  // every request takes 30 ms
  std::vector<int> jumpy(98, 10);          // most take 10 ms...
  jumpy.insert(jumpy.end(), 2, 1010);      // ...and two take a second
  // [/services]
  describe("steady", steady);
  describe("jumpy", jumpy);
}
