// Other libraries' queues, as in a release build: peers CONTENDER WORKLOAD...
#define NDEBUG

#include <concurrentqueue/blockingconcurrentqueue.h>
#include <oneapi/tbb/concurrent_queue.h>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <optional>

#include "workload.hpp"

namespace {

using namespace bench;

// Neither queue can be closed. Instead this value, which no job has, goes from reader to reader.
constexpr std::uint64_t kEnd = 0;

template <class T>
class TbbQueue {
 public:
  explicit TbbQueue(std::size_t capacity) { queue_.set_capacity(capacity); }

  void send(T value) { queue_.push(value); }
  void close() { send(kEnd); }
  std::optional<T> receive() {
    T value{};
    queue_.pop(value);
    if (value != kEnd) return value;
    close();
    return std::nullopt;
  }

 private:
  tbb::concurrent_bounded_queue<T> queue_;
};

// Unbounded: the capacity is only what it allocates at first.
template <class T>
class MoodycamelQueue {
 public:
  explicit MoodycamelQueue(std::size_t capacity) : queue_(capacity) {}

  void send(T value) { queue_.enqueue(value); }
  void close() { send(kEnd); }
  std::optional<T> receive() {
    T value{};
    queue_.wait_dequeue(value);
    if (value != kEnd) return value;
    // It keeps no order between producers, so the end may have overtaken a value.
    const bool overtaken = queue_.try_dequeue(value);
    close();
    return overtaken ? std::optional(value) : std::nullopt;
  }

 private:
  moodycamel::BlockingConcurrentQueue<T> queue_;
};

// Each thread's share, so that jobs do not compete for one counter.
struct Subtotal {
  static inline std::atomic<std::uint64_t> total = 0;
  std::uint64_t sum = 0;
  ~Subtotal() { total += sum; }
};
thread_local Subtotal subtotal;

// Unbounded too. The reader of results is a second pool, of one thread.
std::uint64_t run_through_asio(const Workload& load) {
  boost::asio::thread_pool workers(load.workers);
  boost::asio::thread_pool reader(1);
  const auto process = [&](std::uint64_t job) {
    const auto add = [output = work(job, load.rounds)] { subtotal.sum += output; };
    load.returns_results ? boost::asio::post(reader, add) : add();
  };
  produce(load, [&](std::uint64_t job) { boost::asio::post(workers, [&, job] { process(job); }); });
  workers.join();
  reader.join();
  return Subtotal::total;
}

}  // namespace

int main(int argc, char** argv) {
  const std::string name = argc > 1 ? argv[1] : "";
  const auto run = name == "tbb"          ? run_through<TbbQueue, Number>
                   : name == "moodycamel" ? run_through<MoodycamelQueue, Number>
                   : name == "asio"       ? run_through_asio
                                          : nullptr;
  if (run == nullptr) {
    std::fputs("Run this through: make bench\n", stderr);
    return 2;
  }
  const Workload load = Workload::parse(std::span(argv, argc).subspan(2));
  report([&] { return run(load); });
}
