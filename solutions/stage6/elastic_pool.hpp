// Stage 6: a pool whose workers come and go, and whose stop accounts for every job.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <system_error>
#include <thread>
#include <utility>

#include "types.hpp"

namespace workerpool {

template <class T>
class ElasticPool {
 public:
  explicit ElasticPool(std::size_t capacity,
                       std::function<void(std::exception_ptr)> on_error = nullptr)
      : capacity_(capacity), on_error_(std::move(on_error)) {
    if (capacity == 0) throw std::invalid_argument("an elastic pool needs room for a job");
  }

  ElasticPool(const ElasticPool&) = delete;
  ElasticPool& operator=(const ElasticPool&) = delete;

  ~ElasticPool() { stop(); }

  std::optional<WorkerId> add_worker(std::function<void(T)> run) {
    // Held while the thread starts, so that neither it nor a stop finds a half-made entry.
    const std::lock_guard lock(mutex_);
    if (stopping_) return std::nullopt;
    const WorkerId id = next_id_++;
    Worker& worker = workers_[id];
    try {
      worker.thread = std::jthread([this, id, run = std::move(run)] { work(id, run); });
    } catch (...) {
      workers_.erase(id);
      throw;
    }
    return id;
  }

  bool remove_worker(WorkerId id) {
    const std::lock_guard lock(mutex_);
    const auto found = workers_.find(id);
    if (found == workers_.end() || found->second.removed) return false;
    found->second.removed = true;
    // All: to reach this very worker, and to replace a wake-up for a job that it will not take.
    has_job_.notify_all();
    return true;
  }

  Status delegate(T job, std::stop_token stop = {}) {
    std::unique_lock lock(mutex_);
    if (stop.stop_requested()) return refusal();
    const bool ready = has_room_.wait(lock, stop, [this] { return stopping_ || has_room(); });
    if (!ready || stopping_) return refusal();
    jobs_.push_back(std::move(job));
    has_job_.notify_one();
    return Status::ok;
  }

  void request_stop() {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    has_room_.notify_all();
    has_job_.notify_all();
  }

  std::size_t stop() {
    if (is_own_worker()) {
      throw std::system_error(std::make_error_code(std::errc::resource_deadlock_would_occur),
                              "a job cannot wait for its own pool to stop");
    }
    request_stop();
    const std::size_t dropped = await_workers();
    // Later callers wait here until the first has joined.
    std::call_once(join_once_, [this] {
      if (last_to_leave_.joinable()) last_to_leave_.join();
    });
    return dropped;
  }

 private:
  struct Worker {
    std::jthread thread;
    bool removed = false;
  };

  bool has_room() const { return jobs_.size() < capacity_; }
  Status refusal() const { return stopping_ ? Status::closed : Status::cancelled; }

  bool is_own_worker() {
    const std::lock_guard lock(mutex_);
    return std::any_of(workers_.begin(), workers_.end(), [](const auto& entry) {
      return entry.second.thread.get_id() == std::this_thread::get_id();
    });
  }

  // Returns the jobs left over. Nobody can add or take one any more, so all callers agree.
  std::size_t await_workers() {
    std::unique_lock lock(mutex_);
    all_left_.wait(lock, [this] { return workers_.empty(); });
    return jobs_.size();
  }

  void work(WorkerId id, const std::function<void(T)>& run) {
    while (std::optional<T> job = take_job(id)) {
      try {
        run(std::move(*job));
      } catch (...) {
        if (!on_error_) std::terminate();
        on_error_(std::current_exception());
      }
    }
    leave(id);
  }

  // One lock covers both the look at `removed` and the taking, so no removal falls between them.
  std::optional<T> take_job(WorkerId id) {
    std::unique_lock lock(mutex_);
    const Worker& self = workers_.at(id);
    has_job_.wait(lock, [&] { return self.removed || stopping_ || !jobs_.empty(); });
    if (self.removed || jobs_.empty()) return std::nullopt;
    std::optional<T> job(std::move(jobs_.front()));
    jobs_.pop_front();
    has_room_.notify_one();
    return job;
  }

  // A thread cannot join itself, so each worker joins the one that left before it. However often
  // the pool is resized, only one ended thread is ever left over.
  void leave(WorkerId id) {
    std::jthread previous;  // above the lock, so that it is joined after the unlock
    const std::lock_guard lock(mutex_);
    previous = std::exchange(last_to_leave_, std::move(workers_.at(id).thread));
    workers_.erase(id);
    if (workers_.empty()) all_left_.notify_all();
  }

  const std::size_t capacity_;
  const std::function<void(std::exception_ptr)> on_error_;
  std::mutex mutex_;
  std::condition_variable_any has_room_;  // _any, because its wait takes a stop token
  std::condition_variable has_job_;
  std::condition_variable all_left_;
  std::deque<T> jobs_;
  bool stopping_ = false;
  WorkerId next_id_ = 1;
  std::map<WorkerId, Worker> workers_;  // removed ones too, until they leave
  std::jthread last_to_leave_;
  std::once_flag join_once_;
};

}  // namespace workerpool
