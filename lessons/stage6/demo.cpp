// Stage 6: what a pool of fixed size cannot do, and each way of stopping an elastic one.
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <future>
#include <latch>
#include <stop_token>
#include <system_error>
#include <thread>

#include "channel.hpp"
#include "elastic_pool.hpp"
#include "measure.hpp"
#include "pool.hpp"

using namespace std::chrono_literals;
using namespace workerpool;

constexpr std::size_t kEmails = 40;

// Stands in for a slow mail server.
struct Mailer {
  void send() {
    std::this_thread::sleep_for(20ms);
    ++sent;
  }
  auto as_worker() {
    return [this](int /*email*/) { send(); };
  }

  std::atomic<int> sent = 0;
};

void queue_emails(ElasticPool<int>& pool) {
  for (std::size_t i = 0; i < kEmails; ++i) pool.delegate(0);
}

void fixed_size() {
  std::puts("PROBLEM: a rush of 40 emails meets a pool that was sized for a quiet day");
  Mailer mailer;
  const Stopwatch watch;
  Pool<int, int> pool(1, [&](int email, std::stop_token /*stop*/) {
    mailer.send();
    return email;
  });
  const std::jthread feeder([&] {
    for (std::size_t id = 0; id < kEmails; ++id) pool.submit({id, 0});
    pool.shutdown();
  });
  while (pool.results().receive()) continue;
  std::printf("  1 worker, and no way to add one: %.0f ms\n", watch.milliseconds());
}

void grow_for_the_rush() {
  std::puts("\nCURE: add workers for the rush, and wait for the batch with stop");
  Mailer mailer;
  const Stopwatch watch;
  ElasticPool<int> pool(kEmails);
  pool.add_worker(mailer.as_worker());
  queue_emails(pool);
  for (int i = 0; i < 7; ++i) pool.add_worker(mailer.as_worker());
  const std::size_t dropped = pool.stop();
  std::printf("  1 worker, then 8: %.0f ms, %d sent, %zu dropped\n", watch.milliseconds(),
              mailer.sent.load(), dropped);
  std::printf("  afterwards a job is %s, and a worker is %s\n",
              pool.delegate(0) == Status::closed ? "refused" : "accepted",
              pool.add_worker(mailer.as_worker()) ? "accepted" : "refused");
}

void stop_together() {
  std::puts("\nTWO STOPS AT ONCE");
  Mailer mailer;
  ElasticPool<int> pool(kEmails);
  for (int i = 0; i < 8; ++i) pool.add_worker(mailer.as_worker());
  queue_emails(pool);
  const auto stop = [&] {
    pool.stop();
    return mailer.sent.load();
  };
  auto other = std::async(std::launch::async, stop);
  const int mine = stop();
  std::printf("  one returns with %d sent, the other with %d\n", mine, other.get());
}

void no_workers_left() {
  std::puts("\nNO WORKERS LEFT");
  Mailer mailer;
  ElasticPool<int> pool(kEmails);
  pool.remove_worker(pool.add_worker(mailer.as_worker()).value());
  queue_emails(pool);
  const std::size_t dropped = pool.stop();
  std::printf("  %d sent, %zu dropped\n", mailer.sent.load(), dropped);
}

void cancel_first() {
  std::puts("\nCANCEL FIRST, THEN STOP");
  Mailer mailer;
  std::atomic<int> skipped = 0;
  std::stop_source hurry;
  ElasticPool<int> pool(kEmails);
  pool.add_worker([&](int /*email*/) {
    if (hurry.stop_requested()) {
      ++skipped;
    } else {
      mailer.send();
    }
  });
  queue_emails(pool);
  const Stopwatch watch;
  hurry.request_stop();
  const std::size_t dropped = pool.stop();
  std::printf("  stop took %.0f ms: %d sent, %d skipped, %zu dropped\n", watch.milliseconds(),
              mailer.sent.load(), skipped.load(), dropped);
}

void stop_from_a_job() {
  std::puts("\nSTOP FROM A JOB");
  std::latch requested(1);
  ElasticPool<int> pool(1);
  pool.add_worker([&](int /*email*/) {
    try {
      pool.stop();
    } catch (const std::system_error& error) {
      std::printf("  stop throws: %s\n", error.code().message().c_str());
    }
    pool.request_stop();
    requested.count_down();
  });
  pool.delegate(0);
  requested.wait();
  std::printf("  after the job's request_stop, a job is %s\n",
              pool.delegate(0) == Status::closed ? "refused" : "accepted");
}

enum class First { pool, listener };

// Returns how many requests, which the server had already let in, found the pool closed.
int shut_server_down(First first) {
  Mailer mailer;
  int refused = 0;
  ElasticPool<int> pool(1);
  for (int i = 0; i < 4; ++i) pool.add_worker(mailer.as_worker());
  Channel<int> requests(kEmails);
  for (std::size_t i = 0; i < kEmails; ++i) requests.send(0);
  std::jthread listener([&] {
    for (const int email : requests) refused += pool.delegate(email) == Status::ok ? 0 : 1;
  });
  if (first == First::pool) pool.stop();
  requests.close();
  listener.join();
  pool.stop();
  return refused;
}

void in_a_server() {
  std::puts("\nA SERVER WITH 40 REQUESTS IN PROGRESS");
  std::printf("  pool first:     %d refused\n", shut_server_down(First::pool));
  std::printf("  listener first: %d refused\n", shut_server_down(First::listener));
}

int main() {
  const int before = live_threads();
  fixed_size();
  grow_for_the_rush();
  stop_together();
  no_workers_left();
  stop_from_a_job();
  cancel_first();
  in_a_server();
  return compare_threads_with(before);
}
