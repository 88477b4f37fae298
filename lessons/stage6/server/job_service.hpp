// The server's work: a pool, and the counts of what went into it. It knows nothing of HTTP.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdio>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>
#include <vector>

#include "context.hpp"
#include "elastic_pool.hpp"
#include "types.hpp"

namespace server {

using Milliseconds = std::chrono::milliseconds;

inline constexpr std::size_t kQueueCapacity = 16;
inline constexpr Milliseconds kPatience{250};

struct Counts {
  std::size_t workers;
  std::size_t accepted;
  std::size_t refused;
  std::size_t done;
  std::size_t cancelled;
};

class JobService {
 public:
  // Once `hurry` has stopped, every job ends at once and counts as cancelled.
  JobService(std::size_t workers, std::stop_token hurry) : hurry_(std::move(hurry)) {
    resize(workers);
  }

  // The job's id, or nothing if the queue stayed full.
  // [submit]
  std::optional<std::size_t> submit(Milliseconds length) {
    const std::size_t id = next_id_++;
    const workerpool::Context patience({}, kPatience);
    if (pool_.delegate({id, length}, patience.token()) != workerpool::Status::ok) {
      ++refused_;
      return std::nullopt;
    }
    ++accepted_;
    return id;
  }
  // [/submit]

  // [resize]
  void resize(std::size_t wanted) {
    const std::lock_guard lock(workers_mutex_);
    while (workers_.size() < wanted) {
      workers_.push_back(pool_.add_worker([this](Job job) { run(job); }).value());
    }
    while (workers_.size() > wanted) {
      pool_.remove_worker(workers_.back());
      workers_.pop_back();
    }
  }
  // [/resize]

  // Each count is exact, but while jobs move they are not all of the same instant.
  Counts counts() const {
    const std::lock_guard lock(workers_mutex_);
    return {workers_.size(), accepted_, refused_, done_, cancelled_};
  }

  // Call it last, when nobody submits or resizes any more. Returns the number of jobs dropped.
  // [drain]
  std::size_t drain() {
    if (counts().workers == 0) resize(1);  // or the pool would drop jobs that we have promised
    return pool_.stop();
  }
  // [/drain]

 private:
  using Job = workerpool::Job<Milliseconds>;

  // It stands for real work that mostly waits, such as sending a mail.
  void run(Job job) {
    std::mutex mutex;
    std::condition_variable_any never_notified;
    std::unique_lock lock(mutex);
    never_notified.wait_for(lock, hurry_, job.payload, [] { return false; });
    const bool cut_short = hurry_.stop_requested();
    ++(cut_short ? cancelled_ : done_);
    std::printf("job %zu %s\n", job.id, cut_short ? "cancelled" : "done");
  }

  const std::stop_token hurry_;
  std::atomic<std::size_t> next_id_ = 1;
  std::atomic<std::size_t> accepted_ = 0;
  std::atomic<std::size_t> refused_ = 0;
  std::atomic<std::size_t> done_ = 0;
  std::atomic<std::size_t> cancelled_ = 0;
  mutable std::mutex workers_mutex_;
  std::vector<workerpool::WorkerId> workers_;
  workerpool::ElasticPool<Job> pool_{kQueueCapacity};  // last: its jobs use the members above
};

}  // namespace server
