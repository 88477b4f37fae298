// FastChannel on real threads and real memory, which may reorder what the explorer never does.
// Arguments: milliseconds, and a seed. A lost wake-up shows as a hang, so run it with a time limit,
// as `make stress` does.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "fast_channel.hpp"

namespace {

using Clock = std::chrono::steady_clock;
using Numbers = std::vector<unsigned>;
using Random = std::minstd_rand;
using workerpool::Status;
// Move-only, and on the heap, where ThreadSanitizer sees whether it was published in time.
using Channel = workerpool::FastChannel<std::unique_ptr<unsigned>>;

constexpr std::array<std::size_t, 8> kCapacities{0, 0, 1, 2, 3, 7, 64, 1000};
constexpr unsigned kMostThreads = 6;  // on each side

void require(bool holds, const char* rule) {
  if (holds) return;
  std::fprintf(stderr, "Broken: %s\n", rule);
  std::_Exit(1);
}

// Mostly not at all; sometimes just long enough for the other side to be falling asleep.
void dawdle(Random& random) {
  if (random() % 8 != 0) return;
  const auto until = Clock::now() + std::chrono::nanoseconds(random() % (64U << random() % 12));
  while (Clock::now() < until) continue;
}

// One value goes to and fro, so that no later call can make up for a lost wake-up.
std::size_t play_rally(Random& random, std::size_t capacity) {
  constexpr unsigned kStrokes = 200;
  Channel there(capacity);
  Channel back(capacity);
  std::vector<std::jthread> partners(1 + random() % 3);
  for (std::jthread& partner : partners) {
    partner = std::jthread([&, own = Random(random())]() mutable {
      for (auto ball : there) {
        dawdle(own);
        back.send(std::move(ball));
      }
    });
  }
  for (unsigned stroke = 0; stroke < kStrokes; ++stroke) {
    dawdle(random);
    there.send(std::make_unique<unsigned>(stroke));
    const auto ball = back.receive();
    require(ball && **ball == stroke, "C1: each value comes out once");
  }
  there.close();
  return 2 * std::size_t{kStrokes};
}

// Many senders and receivers, with a stop and perhaps a close in the thick of it.
class Crowd {
 public:
  Crowd(Random& random, std::size_t capacity)
      : random_(random), capacity_(capacity), channel_(capacity) {}

  std::size_t play() {
    std::vector<std::jthread> receivers = start(&Crowd::receive, received_);
    std::vector<std::jthread> senders = start(&Crowd::send, accepted_);
    std::this_thread::sleep_for(std::chrono::microseconds(random_() % 500));
    source_.request_stop();
    if (random_() % 2 == 0) senders.clear();
    channel_.close();
    senders.clear();
    receivers.clear();

    const Numbers accepted = merged(accepted_);
    require(accepted == merged(received_), "C3: exactly the values sent with `ok` are received");
    require(channel_.size() == 0, "C4: buffered values still come out");
    return accepted.size();
  }

 private:
  using Logs = std::array<Numbers, kMostThreads>;
  using Role = Numbers (Crowd::*)(unsigned index, Random random, const std::stop_token& stop);

  // The first thread of each side has no token, so the others' leaving must not strand it.
  std::vector<std::jthread> start(Role role, Logs& logs) {
    std::vector<std::jthread> threads(1 + random_() % kMostThreads);
    for (unsigned index = 0; index < threads.size(); ++index) {
      const bool stoppable = index > 0 && random_() % 2 == 0;
      threads[index] = std::jthread([this, role, &logs, index, stoppable, own = Random(random_())] {
        logs[index] =
            (this->*role)(index, own, stoppable ? source_.get_token() : std::stop_token());
      });
    }
    return threads;
  }

  // A value names its sender, and grows with each send.
  Numbers send(unsigned index, Random random, const std::stop_token& stop) {
    const unsigned count = random() % (8 * (capacity_ + 8));
    const bool hurries = random() % 2 == 0;
    Numbers accepted;
    for (unsigned value = index; accepted.size() < count; value += kMostThreads) {
      if (!hurries) dawdle(random);
      const Status status = channel_.send(std::make_unique<unsigned>(value), stop);
      require(status != Status::cancelled || stop.stop_requested(), "C6: only a stop cancels");
      if (status != Status::ok) break;
      accepted.push_back(value);
    }
    return accepted;
  }

  Numbers receive(unsigned /*index*/, Random random, const std::stop_token& stop) {
    const bool hurries = random() % 2 == 0;
    std::array<unsigned, kMostThreads> lowest{};
    Numbers received;
    while (const auto parcel = channel_.receive(stop)) {
      const unsigned value = **parcel;
      require(value >= lowest[value % kMostThreads], "C1: values come out oldest first");
      lowest[value % kMostThreads] = value + 1;
      received.push_back(value);
      if (hurries) continue;
      require(channel_.size() <= capacity_, "C2: at most `capacity` values are buffered");
      dawdle(random);
    }
    return received;
  }

  static Numbers merged(const Logs& logs) {
    Numbers all;
    for (const Numbers& log : logs) all.insert(all.end(), log.begin(), log.end());
    std::sort(all.begin(), all.end());
    return all;
  }

  Random& random_;
  const std::size_t capacity_;
  Channel channel_;
  std::stop_source source_;
  Logs accepted_;
  Logs received_;
};

}  // namespace

int main(int argc, char** argv) {
  const auto end = Clock::now() + std::chrono::milliseconds(argc > 1 ? std::stoll(argv[1]) : 5000);
  Random random(1 + (argc > 2 ? std::stoull(argv[2]) : 0));
  std::size_t passes = 0;
  std::size_t values = 0;
  do {
    for (const std::size_t capacity : kCapacities) {
      values += play_rally(random, capacity);
      for (int round = 0; round < 4; ++round) values += Crowd(random, capacity).play();
    }
    ++passes;
  } while (Clock::now() < end);
  std::printf("Every rule held, for %zu values in %zu passes.\n", values, passes);
}
