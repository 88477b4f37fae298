#include "drills/check.hpp"

#include "drills/tool_shed.cpp"  // NOLINT(bugprone-suspicious-include)

namespace drill {
namespace {

struct Splinter {};  // no std::exception, since anything may be thrown

}  // namespace
}  // namespace drill

void drill::check() {
  ToolShed shed;
  Gate may_finish;
  const bool throws = maybe("makes `use` throw");
  auto borrower = in_background([&] {
    try {
      shed.borrow([&] {
        may_finish.wait();
        if (throws) throw Splinter();
      });
    } catch (const Splinter&) {
      return true;
    }
    return false;
  });
  settle();
  auto keeper = in_background([&] { shed.wait_for_all(); });
  shed.borrow([] {});
  wait_ages();
  expect(!keeper.done(), "wait_for_all returned while a tool was out.");
  may_finish.open();
  expect(borrower.get() == throws, "What `use` throws must reach the caller of borrow.");
  settle();
  expect(keeper.done(), "wait_for_all still waits, although nobody uses a tool.");
}
