// The solutions of stages 1-4 on ordinary threads, with no explorer between them and the kernel.
#include <atomic>
#include <cassert>
#include <numeric>

#include "channel.hpp"
#include "measure.hpp"
#include "naive_pool.hpp"
#include "pool.hpp"
#include "run_pool.hpp"

using namespace workerpool;

namespace {

constexpr int kRounds = 150;
constexpr int kJobs = 40;
constexpr int kSum = kJobs * (kJobs - 1) / 2;

void stress_naive_pool(int round) {
  std::atomic<int> sum = 0;
  {
    NaivePool pool(1 + round % 4);
    for (int i = 0; i < kJobs; ++i) pool.submit([&, i] { pool.submit([&sum, i] { sum += i; }); });
    if (round % 2 == 0) pool.wait_idle();
  }
  assert(sum == kSum);
}

// However stops and the close fall, exactly the accepted values are received.
void stress_channel(int round) {
  Channel<int> channel(round % 3);
  std::atomic<int> balance = 0;
  {
    std::vector<std::jthread> threads;
    for (int i = 0; i < 2; ++i) {
      threads.emplace_back([&](const std::stop_token& stop) {
        for (int value = 1; channel.send(value, stop) == Status::ok; ++value) balance += value;
      });
      threads.emplace_back([&](const std::stop_token& stop) {
        while (const std::optional<int> value = channel.receive(stop)) balance -= *value;
      });
    }
    for (int i = 0; i < kJobs; ++i) balance -= *channel.receive();
    threads[round % 4].request_stop();
    channel.close();
  }
  for (const int value : channel) balance -= value;
  assert(balance == 0);
}

void stress_run_pool(int round) {
  std::vector<int> inputs(kJobs);
  std::iota(inputs.begin(), inputs.end(), 0);
  assert(run_pool(inputs, 1 + round % 5, [](int input, std::stop_token) { return input; }) ==
         inputs);
}

// The pool is built on the worker, the supervisor and the context.
void stress_pool(int round) {
  const bool cancelled = round % 3 == 0;
  const Context deadline({},
                         cancelled ? std::chrono::microseconds(round * 5) : std::chrono::hours(1));
  const auto fail_if_odd = [](int payload, const std::stop_token&) {
    if (payload % 2 == 1) throw std::runtime_error(std::to_string(payload));
    return payload;
  };
  Pool<int, int> pool(1 + round % 4, fail_if_odd, deadline.token());
  const std::jthread submitter([&] {
    for (int i = 0; i < kJobs; ++i) pool.submit({static_cast<std::size_t>(i), i});
    const std::jthread other([&] { pool.shutdown(); });
    pool.shutdown();
  });
  int sum = 0;
  for (const Result<int>& result : pool.results()) {
    try {
      if (result.error) std::rethrow_exception(result.error);
      sum += *result.output;
    } catch (const std::runtime_error& error) {
      sum += std::stoi(error.what());
    }
  }
  assert(cancelled ? sum <= kSum : sum == kSum);
}

}  // namespace

int main() {
  std::jthread([] {}).join();  // TSan starts a thread of its own with the first
  const int threads = live_threads();
  for (int round = 0; round < kRounds; ++round) {
    stress_naive_pool(round);
    stress_channel(round);
    stress_run_pool(round);
    stress_pool(round);
  }
  return compare_threads_with(threads);
}
