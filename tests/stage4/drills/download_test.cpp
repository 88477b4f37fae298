#include "drills/check.hpp"

#include "drills/download.cpp"  // NOLINT(bugprone-suspicious-include)

void drill::check() {
  Gate may_finish;
  Counter fetched;
  Download download([&] {
    may_finish.wait();
    fetched.add();
  });
  const auto wait = [&] {
    download.wait();
    expect(fetched.count() == 1, "wait returned before the fetch was over.");
  };
  auto first = in_background(wait);
  auto second = in_background(wait);
  wait_ages();
  may_finish.open();
  wait();
}
