// A courier runs errands on its own thread until `next` returns an empty one. `next` may wait for
// long, and meanwhile the courier holds nothing that an earlier errand captured.
// Mend the one bug, then run: make drills-stage3 ONLY=courier
#include <cassert>
#include <functional>
#include <memory>
#include <thread>
#include <utility>

using Errand = std::function<void()>;

std::jthread hire_courier(const std::function<Errand()>& next) {
  return std::jthread([next] {
    Errand errand;
    while ((errand = next())) errand();
  });
}

int main() {
  auto parcel = std::make_shared<int>(1);
  const std::weak_ptr<int> tracking = parcel;
  const std::jthread courier = hire_courier([&]() -> Errand {
    if (parcel) return [carried = std::move(parcel)] {};
    assert(tracking.expired());
    return nullptr;
  });
}
