// No condition variable: everyone sleeps on one atomic that counts changes. Workers are std::async
// tasks, started outside the lock, and each stop waits for all their futures.
#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <future>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "types.hpp"

namespace workerpool {

template <class T>
class ElasticPool {
 public:
  explicit ElasticPool(std::size_t capacity,
                       std::function<void(std::exception_ptr)> on_error = nullptr)
      : capacity_(capacity), on_error_(std::move(on_error)) {
    if (capacity == 0) throw std::invalid_argument("capacity");
  }

  ~ElasticPool() { stop(); }

  std::optional<WorkerId> add_worker(std::function<void(T)> run) {
    Lock lock(mutex_);
    if (closed_) return std::nullopt;
    const WorkerId id = ++last_id_;
    removed_[id] = false;
    ++starting_;
    lock.unlock();
    std::future<void> task;
    std::exception_ptr failure;
    try {
      task = std::async(std::launch::async, [this, id, run = std::move(run)] { work(id, run); });
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    --starting_;
    announce();
    if (failure) {
      removed_.erase(id);
      std::rethrow_exception(failure);
    }
    tasks_.push_back(task.share());
    return id;
  }

  bool remove_worker(WorkerId id) {
    const Lock lock(mutex_);
    const bool was_live = removed_.contains(id) && !std::exchange(removed_[id], true);
    announce();
    return was_live || closed_;
  }

  Status delegate(T job, std::stop_token stop = {}) {
    const std::stop_callback wake(stop, [this] { announce(); });
    Lock lock(mutex_);
    wait(lock, [&] { return closed_ || stop.stop_requested() || jobs_.size() < capacity_; });
    if (closed_) return Status::closed;
    if (stop.stop_requested()) return Status::cancelled;
    jobs_.push_back(std::move(job));
    announce();
    return Status::ok;
  }

  void request_stop() {
    const Lock lock(mutex_);
    closed_ = true;
    announce();
  }

  std::size_t stop() {
    Lock lock(mutex_);
    if (in_job_[std::this_thread::get_id()]) {
      throw std::system_error(std::make_error_code(std::errc::resource_deadlock_would_occur));
    }
    closed_ = true;
    announce();
    wait(lock, [this] { return starting_ == 0; });
    const std::vector<std::shared_future<void>> tasks = tasks_;
    lock.unlock();
    for (const auto& task : tasks) task.wait();
    lock.lock();
    return jobs_.size();
  }

 private:
  using Lock = std::unique_lock<std::mutex>;

  void announce() {
    ++changes_;
    changes_.notify_all();
  }

  template <class Predicate>
  void wait(Lock& lock, Predicate ready) {
    for (int seen = changes_; !ready(); seen = changes_) {
      lock.unlock();
      changes_.wait(seen);
      lock.lock();
    }
  }

  void work(WorkerId id, const std::function<void(T)>& run) {
    Lock lock(mutex_);
    while (true) {
      wait(lock, [&] { return removed_[id] || closed_ || !jobs_.empty(); });
      if (removed_[id] || jobs_.empty()) return;
      std::list<T> mine;
      mine.splice(mine.end(), jobs_, jobs_.begin());
      in_job_[std::this_thread::get_id()] = true;
      announce();
      lock.unlock();
      try {
        run(std::move(mine.front()));
      } catch (...) {
        if (!on_error_) std::terminate();
        on_error_(std::current_exception());
      }
      lock.lock();
      in_job_[std::this_thread::get_id()] = false;
    }
  }

  const std::size_t capacity_;
  const std::function<void(std::exception_ptr)> on_error_;
  std::mutex mutex_;
  std::atomic<int> changes_ = 0;
  std::list<T> jobs_;
  std::map<WorkerId, bool> removed_;
  std::map<std::thread::id, bool> in_job_;
  WorkerId last_id_ = 0;
  int starting_ = 0;
  bool closed_ = false;
  std::vector<std::shared_future<void>> tasks_;
};

}  // namespace workerpool
