// A wrapper sees what the caller of the wrapped function no longer can: whether it began at all.
#include <cstdio>
#include <functional>
#include <string>

// [wrapper]
using Bake = std::function<int(int)>;

std::function<std::string(int)> with_verdict(const Bake& bake, const bool& oven_is_off) {
  return [bake, &oven_is_off](int trays) -> std::string {
    if (oven_is_off) return "not attempted";
    return std::to_string(bake(trays)) + " buns";
  };
}
// [/wrapper]

int main() {
  bool oven_is_off = false;
  const auto bake = with_verdict([](int trays) { return 12 * trays; }, oven_is_off);
  std::puts(bake(2).c_str());
  oven_is_off = true;
  std::puts(bake(2).c_str());
}
