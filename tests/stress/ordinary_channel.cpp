// One test a rule, on plain threads: the yardstick of `make bench ONLY=loop`. It grades nobody.
#include <gtest/gtest.h>

#include <atomic>
#include <memory>
#include <thread>
#include <vector>

#include "channel.hpp"

using workerpool::Channel;
using workerpool::Status;

TEST(Channel, C1ValuesComeOutOldestFirst) {
  Channel<int> channel(2);
  const std::jthread sender([&] {
    for (int value = 0; value < 5; ++value) channel.send(value);
    channel.close();
  });
  std::vector<int> received;
  for (const int value : channel) received.push_back(value);
  EXPECT_EQ(received, std::vector({0, 1, 2, 3, 4}));
}

TEST(Channel, C2SendWaitsWhileFull) {
  Channel<int> channel(1);
  EXPECT_EQ(channel.send(1), Status::ok);
  const std::jthread sender([&] { EXPECT_EQ(channel.send(2), Status::ok); });
  EXPECT_EQ(channel.size(), 1U);
  EXPECT_EQ(channel.receive(), 1);
  EXPECT_EQ(channel.receive(), 2);
}

TEST(Channel, C3AcceptedValuesAreReceived) {
  Channel<int> channel;
  std::atomic<int> accepted = 0;
  std::vector<std::jthread> senders(3);
  for (std::jthread& sender : senders) {
    sender = std::jthread([&] {
      while (channel.send(1) == Status::ok) ++accepted;
    });
  }
  for (int i = 0; i < 50; ++i) channel.receive();
  channel.close();
  senders.clear();
  EXPECT_EQ(accepted, 50);
}

TEST(Channel, C4CloseKeepsBufferedValues) {
  Channel<int> channel(2);
  channel.send(1);
  channel.close();
  EXPECT_EQ(channel.send(2), Status::closed);
  EXPECT_EQ(channel.receive(), 1);
  EXPECT_EQ(channel.receive(), std::nullopt);
}

TEST(Channel, C5ClosingTwiceThrows) {
  Channel<int> channel;
  channel.close();
  EXPECT_THROW(channel.close(), std::logic_error);
}

TEST(Channel, C6AStopReleasesACall) {
  Channel<int> channel;
  const std::jthread sender(
      [&](std::stop_token stop) { EXPECT_EQ(channel.send(1, stop), Status::cancelled); });
}

TEST(Channel, G4CarriesMoveOnlyValues) {
  Channel<std::unique_ptr<int>> channel(1);
  channel.send(std::make_unique<int>(7));
  EXPECT_EQ(*channel.receive().value(), 7);
}
