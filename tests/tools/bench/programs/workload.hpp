// One run of producers, workers and a queue. channels.go does the same in Go.
#pragma once

#include <atomic>
#include <cstdio>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "work.hpp"

namespace bench {

struct Workload {
  std::uint64_t jobs;  // numbered from 1
  std::uint64_t producers;
  std::uint64_t workers;
  std::uint64_t capacity;
  bool returns_results;  // through a second queue, to one reader
  bool sends_strings;
  std::uint64_t rounds;  // of work in a job

  // The fields above, in that order.
  static Workload parse(std::span<char*> words) {
    if (words.size() != 7) throw std::invalid_argument("Run this through: make bench");
    const auto at = [&](std::size_t index) -> std::uint64_t { return std::stoull(words[index]); };
    return {at(0), at(1), at(2), at(3), at(4) != 0, at(5) != 0, at(6)};
  }
};

struct Number {
  using Type = std::uint64_t;
  static Type pack(std::uint64_t number) { return number; }
  static std::uint64_t unpack(Type payload) { return payload; }
};

// Too long to be kept inside the string object, so each one is allocated.
struct Text {
  using Type = std::string;
  static Type pack(std::uint64_t number) { return std::to_string(number).append(40, ' '); }
  static std::uint64_t unpack(const Type& payload) { return std::stoull(payload); }
};

// Calls send(1) to send(jobs), shared out among the producers.
template <class Send>
void produce(const Workload& load, Send send) {
  std::vector<std::jthread> producers;
  for (std::uint64_t first = 1; first <= load.producers; ++first) {
    producers.emplace_back([load, send, first] {
      for (std::uint64_t job = first; job <= load.jobs; job += load.producers) send(job);
    });
  }
}

// Returns the sum of the jobs' outputs. Queue has Channel's send, receive and close.
template <template <class> class Queue, class Payload>
std::uint64_t run_through(const Workload& load) {
  using Pipe = Queue<typename Payload::Type>;
  Pipe jobs(load.capacity);
  Pipe results(load.returns_results ? load.capacity : 1);
  std::atomic<std::uint64_t> checksum = 0;
  const auto add_up = [&](Pipe& pipe, auto amount) {
    std::uint64_t sum = 0;
    while (const auto payload = pipe.receive()) sum += amount(Payload::unpack(*payload));
    checksum += sum;
  };
  const auto process = [&results, load](std::uint64_t job) -> std::uint64_t {
    const std::uint64_t output = work(job, load.rounds);
    if (!load.returns_results) return output;
    results.send(Payload::pack(output));
    return 0;
  };

  std::jthread reader([&] { add_up(results, std::identity()); });
  std::vector<std::jthread> workers;
  for (std::uint64_t i = 0; i < load.workers; ++i) {
    workers.emplace_back([&] { add_up(jobs, process); });
  }
  produce(load, [&](std::uint64_t job) { jobs.send(Payload::pack(job)); });
  jobs.close();
  workers.clear();
  results.close();
  reader.join();
  return checksum;
}

// Prints the nanoseconds that `run` took, and the checksum that it returned.
template <class Run>
void report(Run run) {
  const Clock::time_point start = Clock::now();
  const std::uint64_t checksum = run();
  std::printf("%.0f %s\n", nanoseconds_since(start), std::to_string(checksum).c_str());
}

}  // namespace bench
