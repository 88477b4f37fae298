// Times Channel and FastChannel turn about, so that a busy moment on the machine hits both.
#include <benchmark/benchmark.h>

#include <atomic>
#include <cstdint>
#include <string_view>
#include <thread>
#include <vector>

#include "channel.hpp"
#include "fast_channel.hpp"
#include "measure.hpp"

namespace {

constexpr double kMillisecondsEach = 60;
constexpr int kValuesBetweenLooks = 128;  // at the clock, which costs as much as a fast send

bool fast_only = false;

// A fixed time rather than a fixed count, since channels differ a thousandfold.
template <class Channel>
double nanoseconds_a_value(benchmark::State& state) {
  Channel channel(state.range(2));
  std::atomic<std::int64_t> sent = 0;
  std::atomic<std::int64_t> received = 0;
  const workerpool::Stopwatch watch;
  const auto send = [&] {
    std::int64_t count = 0;
    do {
      for (int i = 0; i < kValuesBetweenLooks; ++i) channel.send(++count);
    } while (watch.milliseconds() < kMillisecondsEach);
    sent += count;
  };
  const auto receive = [&] {
    std::int64_t count = 0;
    while (channel.receive()) ++count;
    received += count;
  };

  std::vector<std::jthread> receivers;
  std::vector<std::jthread> senders;
  for (int i = 0; i < state.range(1); ++i) receivers.emplace_back(receive);
  for (int i = 0; i < state.range(0); ++i) senders.emplace_back(send);
  senders.clear();
  channel.close();
  receivers.clear();
  if (sent != received) state.SkipWithError("values were lost or doubled. Do the checks pass?");
  return watch.milliseconds() * 1e6 / static_cast<double>(sent);
}

void race(benchmark::State& state) {
  using workerpool::Channel;
  using workerpool::FastChannel;
  for ([[maybe_unused]] auto iteration : state) {
    if (!fast_only) state.counters["plain_ns"] = nanoseconds_a_value<Channel<std::int64_t>>(state);
    state.counters["fast_ns"] = nanoseconds_a_value<FastChannel<std::int64_t>>(state);
  }
  state.counters["senders"] = static_cast<double>(state.range(0));
  state.counters["receivers"] = static_cast<double>(state.range(1));
  state.counters["capacity"] = static_cast<double>(state.range(2));
}

BENCHMARK(race)
    ->ArgNames({"senders", "receivers", "capacity"})
    ->Args({1, 2, 1024})
    ->Args({1, 8, 1024})
    ->Args({4, 2, 1024})
    ->Args({4, 8, 1024})
    ->Args({1, 2, 7})
    ->Args({1, 2, 0})
    ->Iterations(1)
    ->Repetitions(5);

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  fast_only = argc > 1 && std::string_view(argv[1]) == "--fast-only";
  benchmark::RunSpecifiedBenchmarks();
}
