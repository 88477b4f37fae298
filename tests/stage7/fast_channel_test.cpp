// What FastChannel costs, counted and never timed. Stage 2's tests check that it is correct.
#include <list>

#include "stage2/channel_api.hpp"
#include "support/testing.hpp"

using Channel = api::Channel<int>;
using namespace support;

namespace {

class Meter {
 public:
  std::uint64_t locks() const { return explorer::costs().locks - start_.locks; }
  std::uint64_t sleeps() const { return explorer::costs().sleeps - start_.sleeps; }
  std::uint64_t notifies() const { return explorer::costs().notifies - start_.notifies; }
  std::uint64_t wakeups() const { return explorer::costs().wakeups - start_.wakeups; }

  void expect_slow_steps(std::uint64_t most, const char* rule, const std::string& what) const {
    if (locks() + sleeps() + notifies() <= most) return;
    const explorer::Unobserved builds_text;
    const std::string message = what + " took " + std::to_string(locks()) + " locks, " +
                                std::to_string(notifies()) + " notifies and " +
                                std::to_string(sleeps()) + " sleeps. At most " +
                                std::to_string(most) + " slow steps are allowed in all.";
    explorer::fail(explorer::Fault::assertion, message.c_str(), rule);
  }

 private:
  explorer::Costs start_ = explorer::costs();
};

enum class Side { receivers, senders };

Side any_side() { return maybe("tries it with senders") ? Side::senders : Side::receivers; }

std::stop_token any_token(const std::stop_source& source) {
  return maybe("passes a token") ? source.get_token() : std::stop_token();
}

void send_some(Channel& channel, int count, const std::stop_token& stop = {}) {
  for (int value = 0; value < count; ++value) channel.send(value, stop);
}

void receive_some(Channel& channel, int count, const std::stop_token& stop = {}) {
  for (int i = 0; i < count; ++i) channel.receive(stop);
}

// Threads that each make one call, and have fallen asleep in it.
class Sleepers {
 public:
  Sleepers(Channel& channel, int capacity, Side side, int count, const std::stop_token& stop)
      : channel_(channel), side_(side) {
    if (side == Side::senders) send_some(channel, capacity);
    for (int i = 0; i < count; ++i) {
      threads_.emplace_back([&channel, side, stop] {
        side == Side::senders ? send_some(channel, 1, stop) : receive_some(channel, 1, stop);
      });
    }
    settle();
  }

  // Makes calls of the other kind, each of which lets one sleeper through.
  void serve(int calls) {
    side_ == Side::senders ? receive_some(channel_, calls) : send_some(channel_, calls);
  }

 private:
  Channel& channel_;
  const Side side_;
  std::list<TestThread> threads_;
};

// 128 calls in which nobody has to wait, on a channel that is empty before and after.
void expect_fast_path(Channel& channel, int capacity, int threads, const char* rule) {
  const std::stop_source source;
  const std::stop_token stop = any_token(source);
  const int each = std::min(capacity, 64) / threads;
  const Meter meter;
  for (int sent = 0; sent < 64; sent += each * threads) {
    for (const auto calls : {send_some, receive_some}) {
      std::optional<TestThread> other;
      if (threads == 2) other.emplace([&] { calls(channel, each, stop); });
      calls(channel, each, stop);
    }
  }
  meter.expect_slow_steps(16, rule, "64 sends and 64 receives that had no need to wait");
}

// Every cost test begins with this, so a channel that locks for each call earns nothing.
void expect_f1() {
  constexpr int kCapacity = 64;
  Channel channel(kCapacity);
  expect_fast_path(channel, kCapacity, 2, "F1");
}

}  // namespace

SCHEDULED_TEST(FastChannel, ACallThatNeedNotWaitIsCheap) {
  expect_f1();
  const int capacity = any_of("capacity", {1024, 4, 9, 1000});
  Channel channel(capacity);
  expect_fast_path(channel, capacity, any_of("threads", {1, 2}), "F1");
}

SCHEDULED_TEST(FastChannel, OneValueWakesNoCrowd) {
  expect_f1();
  constexpr int kCapacity = 4;
  const std::stop_source source;
  Channel channel(kCapacity);
  Sleepers sleepers(channel, kCapacity, any_side(), 12, any_token(source));
  for (int round = 0; round < 2; ++round) {
    const Meter meter;
    sleepers.serve(1);
    settle();
    EXPECT_TRUE(meter.wakeups() <= 4)
        << "One call caused " << meter.wakeups() << " wake-ups, but only one sleeper could go on.";
  }
  channel.close();
}

SCHEDULED_TEST(FastChannel, ASleeperIsWokenOnce) {
  expect_f1();
  constexpr int kCapacity = 256;
  const std::stop_source source;
  Channel channel(kCapacity);
  Sleepers sleepers(channel, kCapacity, any_side(), 2, any_token(source));
  const Meter meter;
  sleepers.serve(kCapacity);
  settle();
  meter.expect_slow_steps(64, "F3", "A burst of 256 calls, which found 2 threads asleep,");
}

SCHEDULED_TEST(FastChannel, ASleeperLeavesNoTrace) {
  expect_f1();
  constexpr int kCapacity = 4;
  constexpr int kSleepers = 20;
  const Side side = any_side();
  const std::stop_source source;
  Channel channel(kCapacity);
  {
    Sleepers sleepers(channel, kCapacity, side, kSleepers, source.get_token());
    if (maybe("will serve the sleepers, not stop them")) {
      sleepers.serve(kSleepers);
    } else {
      source.request_stop();
    }
  }
  if (side == Side::senders) receive_some(channel, kCapacity);
  expect_fast_path(channel, kCapacity, 1, "F4");
}
