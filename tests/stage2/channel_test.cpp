#include <latch>
#include <list>

#include "stage2/channel_api.hpp"
#include "support/testing.hpp"

using Channel = api::Channel<int>;
using namespace support;

// Step 1: buffer and close

SCHEDULED_TEST(Channel, ValuesComeOutOldestFirst) {
  Channel channel(3);
  for (const int value : {1, 2, 3}) EXPECT_EQ(channel.send(value), Status::ok);
  EXPECT_EQ(channel.size(), 3U);
  // Several times round, in case the buffer is a ring.
  for (int value = 1; value <= 8; ++value) {
    EXPECT_EQ(channel.receive(), value);
    EXPECT_EQ(channel.size(), 2U);
    EXPECT_EQ(channel.send(value + 3), Status::ok);
  }
}

SCHEDULED_TEST(Channel, ReceiveWaitsForAValue) {
  Channel channel(1);
  auto receiving = in_background([&] { return channel.receive(); });
  settle();
  EXPECT_FALSE(receiving.done()) << "An open, empty channel makes a receiver wait.";
  channel.send(1);
  EXPECT_EQ(receiving.get(), 1);
}

SCHEDULED_TEST(Channel, SendWaitsOnlyWhileFull) {
  const int capacity = any_of("capacity", {1, 2, 3, 5, 17});
  Channel channel(capacity);
  for (int value = 1; value <= capacity; ++value) channel.send(value);
  auto sending = in_background([&] { return channel.send(99); });
  settle();
  EXPECT_FALSE(sending.done()) << "A full channel makes a sender wait.";
  EXPECT_EQ(channel.size(), static_cast<std::size_t>(capacity));
  EXPECT_EQ(channel.receive(), 1);
  EXPECT_EQ(sending.get(), Status::ok);
}

static void expect_each_value_arrives_once(Channel& channel) {
  Log received;
  const auto send_two = [&](int first) { channel.send(first), channel.send(first + 1); };
  const auto receive_two = [&] {
    for (int i = 0; i < 2; ++i) received.add(channel.receive().value_or(0));
  };
  {
    const TestThread sender([&] { send_two(1); });
    const TestThread other_sender([&] { send_two(3); });
    const TestThread receiver(receive_two);
    const TestThread other_receiver(receive_two);
  }
  EXPECT_EQ(received.sorted(), Numbers({1, 2, 3, 4}));
}

SCHEDULED_TEST(Channel, ManySendersAndReceivers) {
  Channel channel(any_of("capacity", {1, 2}));
  expect_each_value_arrives_once(channel);
}

SCHEDULED_TEST(Channel, CloseKeepsBufferedValues) {
  Channel channel(3);
  channel.send(1);
  channel.send(2);
  channel.close();
  EXPECT_EQ(channel.send(3), Status::closed);
  EXPECT_EQ(channel.size(), 2U);
  Log received;
  for (const int value : channel) received.add(value);
  EXPECT_EQ(received.in_order(), Numbers({1, 2}));
  EXPECT_EQ(channel.receive(), std::nullopt);
}

SCHEDULED_TEST(Channel, TheLastValueIsNotLostToTheClose) {
  const int values = any_of("values", {1, 1, 2});
  Channel channel(any_of("capacity", {1, 2}));
  int sent = 0;  // no lock: the close must order the write before the read
  const TestThread sender([&] {
    for (int value = 0; value < values; ++value) channel.send(value);
    sent = values;
    channel.close();
  });
  int received = 0;
  while (channel.receive()) ++received;
  EXPECT_EQ(received, sent);
}

SCHEDULED_TEST(Channel, CloseWakesEveryWaiter) {
  Channel empty(1);
  Channel full(1);
  full.send(1);
  auto receiver = in_background([&] { return empty.receive(); });
  auto other_receiver = in_background([&] { return empty.receive(); });
  auto sender = in_background([&] { return full.send(2); });
  auto other_sender = in_background([&] { return full.send(3); });
  if (maybe("lets all four fall asleep")) settle();
  empty.close();
  full.close();
  EXPECT_EQ(receiver.get(), std::nullopt);
  EXPECT_EQ(other_receiver.get(), std::nullopt);
  EXPECT_EQ(sender.get(), Status::closed);
  EXPECT_EQ(other_sender.get(), Status::closed);
}

SCHEDULED_TEST(Channel, OnlyTheFirstCloseSucceeds) {
  Channel channel(1);
  Counter succeeded;
  const auto try_to_close = [&] {
    try {
      channel.close();
      succeeded.add();
    } catch (const std::logic_error&) {
      return;
    }
  };
  {
    const TestThread first(try_to_close);
    const TestThread second(try_to_close);
  }
  EXPECT_EQ(succeeded.count(), 1);
  EXPECT_THROW(channel.close(), std::logic_error);
  EXPECT_EQ(channel.receive(), std::nullopt);
}

SCHEDULED_TEST(Channel, HoldsAndPassesManyValues) {
  constexpr int kCapacity = 1100;
  Channel channel(kCapacity);
  // The buffer fills after its front has moved on.
  channel.send(-2), channel.send(-2), channel.receive(), channel.receive();
  for (int value = 0; value < kCapacity; ++value) channel.send(value);
  EXPECT_EQ(channel.size(), std::size_t{kCapacity});
  for (int value = 0; value < kCapacity + 300; ++value) {
    EXPECT_EQ(channel.receive(), value);
    channel.send(value + kCapacity);
    if (value % 100 == 0) settle();
  }
}

SCHEDULED_TEST(Channel, ServesAndReleasesACrowd) {
  constexpr int kServed = 12;
  for (const bool sending : {false, true}) {
    Channel channel(1);
    if (sending) channel.send(0);
    Counter served;
    std::list<TestThread> waiters;
    const auto add_waiters = [&](int count) {
      for (int i = 0; i < count; ++i) {
        waiters.emplace_back([&] {
          if (sending ? channel.send(1) == Status::ok : channel.receive().has_value()) served.add();
        });
      }
      settle();
    };
    const auto serve = [&](int count) {
      for (int i = 0; i < count; ++i) {
        sending ? static_cast<void>(channel.receive()) : static_cast<void>(channel.send(1));
      }
      settle();
    };
    // The line grows long after its front has moved on.
    add_waiters(3), serve(3);
    add_waiters(kManyThreads), serve(kServed);
    EXPECT_EQ(served.count(), 3 + kServed);
    channel.close();
  }
}

SCHEDULED_TEST(Channel, KeepsNoValueBehind) {
  const int before = live_parcels();
  {
    Channel channel(3);
    for (const int value : {1, 2, 3}) channel.send(value);
    channel.receive();
    if (maybe("fills it again")) channel.send(4);
  }
  EXPECT_EQ(live_parcels() - before, 0) << "Unread values are destroyed with the channel.";
}

SCHEDULED_TEST(Channel, ChannelsAreIndependent) {
  Channel first(1);
  Channel second(1);
  auto forwarding = in_background([&] {
    for (const int value : first) second.send(value * 10);
  });
  auto receiving = in_background([&] { return second.receive(); });
  first.send(1);
  EXPECT_EQ(receiving.get(), 10);
  first.close();
  forwarding.join();
  EXPECT_EQ(second.send(2), Status::ok);
  EXPECT_EQ(first.receive(), std::nullopt);
  EXPECT_EQ(second.receive(), 2);
}

// Step 2: stop tokens

SCHEDULED_TEST(Channel, AStoppedTokenMovesNothing) {
  Channel channel(2);
  channel.send(1);
  EXPECT_EQ(channel.send(2, stopped_token()), Status::cancelled);
  EXPECT_EQ(channel.receive(stopped_token()), std::nullopt);
  EXPECT_EQ(channel.size(), 1U);
  channel.close();
  EXPECT_EQ(channel.send(3, stopped_token()), Status::closed);
  EXPECT_EQ(channel.receive(stopped_token()), std::nullopt);
  EXPECT_EQ(channel.receive(), 1);
}

SCHEDULED_TEST(Channel, AStopReleasesAWaitingCall) {
  Channel empty(1);
  Channel full(1);
  full.send(1);
  const std::stop_source source;
  auto receiving = in_background([&] { return empty.receive(source.get_token()); });
  auto sending = in_background([&] { return full.send(2, source.get_token()); });
  if (maybe("lets both fall asleep")) settle();
  source.request_stop();
  EXPECT_EQ(receiving.get(), std::nullopt);
  EXPECT_EQ(sending.get(), Status::cancelled);
  EXPECT_EQ(full.size(), 1U);
}

SCHEDULED_TEST(Channel, ACancelledWaiterStrandsNobody) {
  const bool sending = maybe("tries it with senders");
  Channel channel(1);
  if (sending) channel.send(1);
  const std::stop_source source;
  const auto transfer = [&](const std::stop_token& stop) {
    return sending ? channel.send(2, stop) == Status::ok : channel.receive(stop).has_value();
  };
  auto impatient = in_background([&] { return transfer(source.get_token()); });
  auto patient = in_background([&] { return transfer({}); });
  settle();
  const TestThread stopper([&] { request_stop_slowly(source); });
  sending ? static_cast<void>(channel.receive()) : static_cast<void>(channel.send(1));
  settle();
  EXPECT_TRUE(impatient.get() != patient.done()) << "Exactly one of the two waiters gets through.";
  sending ? static_cast<void>(channel.receive()) : static_cast<void>(channel.send(1));
  settle();
  EXPECT_TRUE(patient.done()) << "The waiter that was left over can go on now.";
}

SCHEDULED_TEST(Channel, ALateStopDoesNotEndTheNextCall) {
  const bool sending = maybe("tries it with a sender");
  Channel channel(1);
  if (sending) channel.send(1);
  const std::stop_source source;
  const auto transfer = [&](const std::stop_token& stop) {
    return sending ? channel.send(2, stop) == Status::ok : channel.receive(stop).has_value();
  };
  const TestThread waiter([&] {
    if (!transfer(source.get_token())) transfer({});
    transfer({});
  });
  settle();
  const TestThread stopper([&] { source.request_stop(); });
  sending ? static_cast<void>(channel.receive()) : static_cast<void>(channel.send(1));
  settle();
  EXPECT_FALSE(waiter.done()) << "Only one transfer is possible, so the last call must wait.";
  channel.close();
}

SCHEDULED_TEST(Channel, AWaitLeavesNothingBehind) {
  // One thread waits until a close, until a stop, while its token loses its source, and with none.
  const bool sending = maybe("tries it with a sender");
  auto first = std::make_unique<Channel>(1);
  Channel second(1);
  if (sending) first->send(1), second.send(1);
  const auto wait_on = [&](Channel& channel, const std::stop_token& stop) {
    if (sending) return channel.send(2, stop);
    return channel.receive(stop) ? Status::ok : Status::cancelled;
  };
  const std::stop_source source;
  auto short_lived = std::make_optional<std::stop_source>();
  std::latch has_closed(1);
  const TestThread waiter([&, orphan = short_lived->get_token()] {
    wait_on(*first, source.get_token());
    has_closed.wait();
    first.reset();
    EXPECT_EQ(wait_on(second, source.get_token()), Status::cancelled);
    EXPECT_EQ(wait_on(second, orphan), Status::ok);
    EXPECT_EQ(wait_on(second, {}), Status::ok);
  });
  settle();
  first->close();
  has_closed.count_down();
  settle();
  source.request_stop();
  settle();
  short_lived.reset();
  for (int i = 0; i < 2; ++i) {
    sending ? static_cast<void>(second.receive()) : static_cast<void>(second.send(1));
    settle();
  }
}

SCHEDULED_TEST(Channel, ATokenMayOutliveTheChannel) {
  const std::stop_source source;
  auto channel = std::make_unique<Channel>(1);
  const TestThread stopper([&] { source.request_stop(); });
  {
    const TestThread receiver([&] { channel->receive(source.get_token()); });
    channel->send(1, source.get_token());
    channel->send(2, source.get_token());
  }
  channel.reset();
}

// Step 3: capacity 0

SCHEDULED_TEST(Channel, HandOffWaitsForAReceiver) {
  Channel channel;
  auto sending = in_background([&] { return channel.send(1); });
  settle();
  EXPECT_FALSE(sending.done()) << "At capacity 0 a send waits until a receiver has the value.";
  EXPECT_EQ(channel.size(), 0U);
  EXPECT_EQ(channel.receive(), 1);
  EXPECT_EQ(sending.get(), Status::ok);
}

SCHEDULED_TEST(Channel, HandOffAmongMany) {
  std::optional<TestThread> neighbour;
  if (maybe("uses a second channel meanwhile")) {
    neighbour.emplace([] {
      Channel other(0);
      const TestThread sender([&] { other.send(9); });
      EXPECT_EQ(other.receive(), 9);
    });
  }
  Channel channel(0);
  expect_each_value_arrives_once(channel);
}

SCHEDULED_TEST(Channel, HandOffGoesOnAndOn) {
  constexpr int kValues = 300;
  Channel channel(0);
  const TestThread sender([&] {
    for (int value = 0; value < kValues; ++value) EXPECT_EQ(channel.send(value), Status::ok);
  });
  for (int value = 0; value < kValues; ++value) EXPECT_EQ(channel.receive(), value);
}

SCHEDULED_TEST(Channel, ARefusedHandOffIsNeverReceived) {
  Channel channel(0);
  const std::stop_source source;
  const bool stops = maybe("will stop the send, not close");
  auto sending = in_background([&] { return channel.send(1, source.get_token()); });
  auto ending = in_background([&] {
    if (stops) {
      source.request_stop();
      while (!sending.done()) settle();
    }
    channel.close();
  });
  const bool received = channel.receive().has_value();
  EXPECT_EQ(received, sending.get() == Status::ok) << "The two sides must agree.";
}

SCHEDULED_TEST(Channel, WaitingCostsNothing) {
  const int capacity = any_of("capacity", {1, 0});
  Channel empty(capacity);
  Channel full(capacity);
  if (capacity > 0) full.send(1);
  const std::stop_source source;
  const std::stop_token stop = maybe("passes a token") ? source.get_token() : std::stop_token();
  auto receiver = in_background([&] { return empty.receive(stop); });
  auto sender = in_background([&] { return full.send(2, stop); });
  auto other_sender = in_background([&] { return full.send(3, stop); });
  auto other_receiver = in_background([&] { return empty.receive(stop); });
  pass_time(kAges);
  EXPECT_FALSE(receiver.done() || sender.done() || other_sender.done() || other_receiver.done())
      << "Waiting must not give up.";
  empty.close();
  full.close();
}
