// Claiming a numbered seat without a lock. One word holds the count and whether sales have closed.
#include <atomic>
#include <cassert>
#include <cstdio>
#include <optional>
#include <thread>

// [claim]
constexpr unsigned kSeats = 2;
constexpr unsigned kClosed = 1U << 31;
std::atomic<unsigned> sold = 0;

std::optional<unsigned> claim_seat() {
  unsigned seat = sold;
  while ((seat & kClosed) == 0 && seat < kSeats) {
    // If another thread got there first this fails, and puts the new value in `seat`.
    if (sold.compare_exchange_weak(seat, seat + 1)) return seat;
  }
  return std::nullopt;
}

unsigned close_sales() { return sold.fetch_or(kClosed) & ~kClosed; }
// [/claim]

int main() {
  std::atomic<unsigned> seated = 0;
  const auto visit = [&] { seated += claim_seat() ? 1 : 0; };
  unsigned sold_at_close = 0;
  {
    const std::jthread first(visit);
    const std::jthread second(visit);
    const std::jthread third(visit);
    sold_at_close = close_sales();
  }
  assert(seated == sold_at_close);
  std::printf("%u sold, %u seated\n", sold_at_close, seated.load());
}
