// What FastChannel costs, counted and never timed. Stage 2's tests check that it is correct; the
// first five here add faults that only a channel without a lock can have.
#include <algorithm>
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

  bool have_returned() const {
    return std::all_of(threads_.begin(), threads_.end(), std::mem_fn(&TestThread::done));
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
  const Meter meter;
  for (int left = 64; left > 0;) {
    const int each = std::min(capacity, left) / threads;
    left -= each * threads;
    for (const auto calls : {send_some, receive_some}) {
      std::optional<TestThread> other;
      if (threads == 2) other.emplace([&] { calls(channel, each, stop); });
      calls(channel, each, stop);
    }
  }
  meter.expect_slow_steps(16, rule,
                          "At capacity " + std::to_string(capacity) +
                              ", 64 sends and 64 receives that had no need to wait");
}

// Every cost test begins with this, so a channel that locks for each call earns nothing.
void expect_f1() {
  Channel roomy(64);
  expect_fast_path(roomy, 64, 2, "F1");
  // Stage 2's tests mostly use these capacities, and it must be the fast path that they test.
  const int capacity = any_of("a small capacity", {1, 2, 3});
  Channel small(capacity);
  expect_fast_path(small, capacity, 1, "F1");
}

}  // namespace

SCHEDULED_TEST(FastChannel, NothingIsLostAroundClose) {
  Channel channel(any_of("capacity", {2, 1, 8}));
  Counter accepted;
  const auto send_one = [&] { accepted.add(channel.send(1) == Status::ok ? 1 : 0); };
  std::optional<TestThread> other;
  if (maybe("adds a second sender")) other.emplace(send_one);
  const TestThread closer([&] {
    send_one();
    channel.close();
  });
  int received = 0;
  while (channel.receive()) ++received;
  other.reset();
  settle();
  EXPECT_EQ(received, accepted.count()) << "`receive` said that the channel had run dry.";
}

// Calls may finish out of order, so a woken sleeper may find its slot claimed but not ready.
SCHEDULED_TEST(FastChannel, OverlappingCallsStrandNobody) {
  const int calls = any_of("calls, and sleepers", {2, 2, 3});
  const int capacity = any_of("capacity", {4, 2, 3});
  const std::stop_source source;
  Channel channel(capacity);
  Sleepers sleepers(channel, capacity, any_side(), calls, any_token(source));
  std::list<TestThread> callers;
  for (int i = 0; i < calls; ++i) callers.emplace_back([&] { sleepers.serve(1); });
  settle();
  EXPECT_TRUE(sleepers.have_returned()) << "A call still waits, although it could go on.";
}

// The same for the sleepers that `close` wakes.
SCHEDULED_TEST(FastChannel, CloseDuringACallStrandsNobody) {
  const int capacity = any_of("capacity", {2, 1, 8});
  const Side side = any_side();
  const int calls = any_of("calls that race with close", {1, 1, 2});
  const std::stop_source source;
  Channel channel(capacity);
  Sleepers sleepers(channel, capacity, side, calls + 1, any_token(source));
  std::list<TestThread> callers;
  for (int i = 0; i < calls; ++i) callers.emplace_back([&] { sleepers.serve(1); });
  const TestThread closer([&] { channel.close(); });
  settle();
  EXPECT_TRUE(sleepers.have_returned()) << "The channel is closed, but a call still waits.";
}

// Stage 2's large buffer is beyond the capacities that must be fast.
SCHEDULED_TEST(FastChannel, ALargeRingFillsAndEmpties) {
  for (const int capacity : {1024, 257}) {
    Channel channel(capacity);
    for (int value = 0; value < capacity; ++value) channel.send(value);
    const TestThread sender([&] { channel.send(capacity); });
    settle();
    EXPECT_FALSE(sender.done()) << "A full channel makes a sender wait.";
    EXPECT_EQ(channel.size(), static_cast<std::size_t>(capacity));
    for (int value = 0; value <= capacity; ++value) EXPECT_EQ(channel.receive(), value);
  }
}

SCHEDULED_TEST(FastChannel, SizeIsAlwaysPossible) {
  Channel channel(any_of("capacity", {2, 8}));
  channel.send(1);
  const TestThread traffic([&] {
    for (int round = 0; round < 3; ++round) channel.send(1), channel.receive();
  });
  for (int look = 0; look < 2; ++look) {
    const std::size_t size = channel.size();
    EXPECT_TRUE(size == 1 || size == 2) << "It is " << size << ", which was never true.";
  }
}

SCHEDULED_TEST(FastChannel, ACallThatNeedNotWaitIsCheap) {
  expect_f1();
  const int capacity = any_of("capacity", {1024, 2, 9, 1000});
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
  constexpr int kCapacity = 64;
  const std::stop_source source;
  Channel channel(kCapacity);
  Sleepers sleepers(channel, kCapacity, any_side(), 2, any_token(source));
  const Meter meter;
  if (maybe("lets the burst outrun the sleepers")) explorer::take_head_start();
  sleepers.serve(kCapacity);
  settle();
  meter.expect_slow_steps(48, "F3", "A burst of 64 calls, which found 2 threads asleep,");
}

SCHEDULED_TEST(FastChannel, ASleeperLeavesNoTrace) {
  expect_f1();
  constexpr int kCapacity = 4;
  constexpr int kSleepers = 2;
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
