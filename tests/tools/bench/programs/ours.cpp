// The course's channels: ours CONTENDER WORKLOAD..., ours idle CAPACITY, or ours calibrate.
#include <ctime>
#include <stop_token>

#include "channel.hpp"
#include "fast_channel.hpp"
#include "workload.hpp"

namespace {

using namespace bench;
using workerpool::Channel;
using workerpool::FastChannel;

// One token for all threads, as in a pool. It could be stopped, but never is.
const std::stop_source live_source;
const std::stop_token live_token = live_source.get_token();

template <class T>
class WithToken {
 public:
  explicit WithToken(std::size_t capacity) : channel_(capacity) {}

  void send(T value) { channel_.send(std::move(value), live_token); }
  std::optional<T> receive() { return channel_.receive(live_token); }
  void close() { channel_.close(); }

 private:
  FastChannel<T> channel_;
};

template <template <class> class Queue>
void measure(const Workload& load) {
  report([&] {
    return load.sends_strings ? run_through<Queue, Text>(load) : run_through<Queue, Number>(load);
  });
}

// Prints the CPU's nanoseconds in the second after the last value, while 8 threads wait to send and
// 8 to receive. Their spins before sleeping count.
void measure_idling(std::size_t capacity) {
  WithToken<int> empty(capacity);
  WithToken<int> full(capacity);
  std::vector<std::jthread> waiters;
  for (std::size_t i = 0; i < capacity; ++i) full.send(0);
  for (int i = 0; i < 8; ++i) {
    waiters.emplace_back([&] { full.send(0); });
    waiters.emplace_back([&] {
      while (empty.receive()) continue;
    });
  }
  for (int value = 0; value < 10'000; ++value) empty.send(value);
  const std::clock_t before = std::clock();
  std::this_thread::sleep_for(std::chrono::seconds(1));
  std::printf("%.0f\n", 1e9 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC);
  empty.close();
  full.close();
}

}  // namespace

int main(int argc, char** argv) {
  const std::span words(argv, argc);
  const std::string name = argc > 1 ? words[1] : "";
  if (name == "calibrate") {
    std::puts(std::to_string(rounds_per_microsecond()).c_str());
  } else if (name == "idle" && argc == 3) {
    measure_idling(std::stoull(words[2]));
  } else if (name == "fast") {
    measure<FastChannel>(Workload::parse(words.subspan(2)));
  } else if (name == "fast-token") {
    measure<WithToken>(Workload::parse(words.subspan(2)));
  } else if (name == "stage2") {
    measure<Channel>(Workload::parse(words.subspan(2)));
  } else {
    std::fputs("Run this through: make bench\n", stderr);
    return 2;
  }
}
