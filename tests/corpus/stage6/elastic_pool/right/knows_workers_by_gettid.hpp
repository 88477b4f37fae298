// Style: recognises its own workers by gettid(), the id that top and gdb show.
#pragma once

#include <unistd.h>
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
    if (capacity == 0) throw std::invalid_argument("capacity is zero");
  }
  ~ElasticPool() { stop(); }

  std::optional<WorkerId> add_worker(std::function<void(T)> run) {
    std::lock_guard lock(mutex_);
    if (stopping_) return std::nullopt;
    const WorkerId id = next_id_++;
    Worker& worker = workers_[id];
    try {
      worker.thread = std::thread([this, &worker, run = std::move(run)] { work(worker, run); });
    } catch (...) {
      workers_.erase(id);
      throw;
    }
    return id;
  }

  bool remove_worker(WorkerId id) {
    std::lock_guard lock(mutex_);
    const auto found = workers_.find(id);
    if (found == workers_.end() || std::exchange(found->second.removed, true)) return false;
    work_.notify_all();
    return true;
  }

  Status delegate(T job, std::stop_token stop = {}) {
    std::unique_lock lock(mutex_);
    const bool ready = !stop.stop_requested() && room_.wait(lock, stop, [this] {
      return stopping_ || queue_.size() < capacity_;
    });
    if (stopping_) return Status::closed;
    if (!ready) return Status::cancelled;
    queue_.push_back(std::move(job));
    work_.notify_all();
    return Status::ok;
  }

  void request_stop() {
    std::lock_guard lock(mutex_);
    stopping_ = true;
    work_.notify_all();
    room_.notify_all();
  }

  std::size_t stop() {
    if (on_own_worker()) {
      throw std::system_error(std::make_error_code(std::errc::resource_deadlock_would_occur));
    }
    request_stop();
    // From here on the map keeps its shape.
    std::call_once(joined_, [this] {
      for (auto& entry : workers_) entry.second.thread.join();
    });
    std::lock_guard lock(mutex_);
    return queue_.size();
  }

 private:
  struct Worker {
    std::thread thread;
    pid_t self{};  // set only while it is in its loop
    bool removed = false;
  };

  bool on_own_worker() {
    const auto me = ::gettid();
    std::lock_guard lock(mutex_);
    return std::any_of(workers_.begin(), workers_.end(),
                       [&](const auto& entry) { return entry.second.self == me; });
  }

  void work(Worker& worker, const std::function<void(T)>& run) {
    std::unique_lock lock(mutex_);
    worker.self = ::gettid();
    for (;;) {
      work_.wait(lock, [&] { return worker.removed || stopping_ || !queue_.empty(); });
      if (worker.removed || queue_.empty()) break;
      T job = std::move(queue_.front());
      queue_.pop_front();
      room_.notify_all();
      lock.unlock();
      try {
        run(std::move(job));
      } catch (...) {
        if (!on_error_) std::terminate();
        on_error_(std::current_exception());
      }
      lock.lock();
    }
    worker.self = {};
  }

  const std::size_t capacity_;
  const std::function<void(std::exception_ptr)> on_error_;
  std::mutex mutex_;
  std::condition_variable work_;
  std::condition_variable_any room_;
  std::deque<T> queue_;
  std::map<WorkerId, Worker> workers_;
  WorkerId next_id_ = 1;
  bool stopping_ = false;
  std::once_flag joined_;
};

}  // namespace workerpool
