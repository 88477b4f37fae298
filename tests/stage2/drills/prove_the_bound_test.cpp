#include "drills/check.hpp"

#include "drills/prove_the_bound.cpp"  // NOLINT(bugprone-suspicious-include)

namespace drill {
namespace {

// In the order of the manifest's `must_catch`.
enum class Flaw : std::uint8_t { none, no_bound, one_too_many, one_too_few, loses_a_pot };

Kiln kiln_with(Flaw flaw, bool caller_helps, bool is_slow) {
  return [=](int pots, int limit, const std::function<void()>& fire) {
    if (flaw == Flaw::no_bound) limit = pots;
    if (flaw == Flaw::one_too_many) ++limit;
    if (flaw == Flaw::one_too_few) limit = std::max(limit - 1, 1);
    std::atomic<int> left = flaw == Flaw::loses_a_pot ? pots - 1 : pots;
    const auto work = [&] {
      while (left.fetch_sub(1, std::memory_order_relaxed) > 0) fire();
    };
    std::vector<std::jthread> shelves;
    for (int shelf = caller_helps ? 1 : 0; shelf < limit; ++shelf) {
      shelves.emplace_back(work);
      if (is_slow) pass_time(500ms);
    }
    if (caller_helps) work();
  };
}

}  // namespace
}  // namespace drill

void drill::check() {
  const bool caller_helps = maybe("takes a kiln whose caller fires pots too");
  const bool is_slow = maybe("takes a kiln that needs half a second to start a thread");
  const Kiln kiln = kiln_with(static_cast<Flaw>(wrong_version()), caller_helps, is_slow);
  expect(is_right(kiln), "Your test rejects a right kiln.");
}
