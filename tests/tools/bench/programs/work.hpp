// The job that every measured program runs.
#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace bench {

using Clock = std::chrono::steady_clock;

inline double nanoseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::nano>(Clock::now() - start).count();
}

// Job n yields n squared, so that the sum shows a job lost, repeated or mixed up. It counts rounds
// instead of watching the clock, or a thread would get its work done while it has no core.
inline std::uint64_t work(std::uint64_t number, std::uint64_t rounds) {
  std::uint64_t state = number;
  for (std::uint64_t round = 0; round < rounds; ++round) {
    state = (state ^ (state >> 29)) * 0x9E3779B97F4A7C15;
  }
  benchmark::DoNotOptimize(state);
  return number * number;
}

// The best of many short tries, which other programs' load cannot spoil.
inline std::uint64_t rounds_per_microsecond() {
  constexpr std::uint64_t kRounds = 50'000;
  double fastest = 1e18;
  for (std::uint64_t attempt = 0; attempt < 200; ++attempt) {
    const Clock::time_point start = Clock::now();
    work(attempt, kRounds);
    fastest = std::min(fastest, nanoseconds_since(start));
  }
  return static_cast<std::uint64_t>(kRounds * 1000 / fastest);
}

}  // namespace bench
