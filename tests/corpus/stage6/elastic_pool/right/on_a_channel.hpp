// The queue is a Channel, from which workers receive under the pool's lock and only when it holds
// a job. Stopping refuses workers a moment before it refuses jobs, and then every removal is false.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <stdexcept>
#include <stop_token>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "channel.hpp"
#include "types.hpp"

namespace workerpool {

template <class T>
class ElasticPool {
 public:
  explicit ElasticPool(std::size_t capacity,
                       std::function<void(std::exception_ptr)> on_error = nullptr)
      : jobs_(capacity), on_error_(std::move(on_error)) {
    if (capacity == 0) throw std::invalid_argument("capacity");
  }

  ~ElasticPool() { stop(); }

  std::optional<WorkerId> add_worker(std::function<void(T)> run) {
    const std::lock_guard lock(mutex_);
    if (!hiring_) return std::nullopt;
    const WorkerId id = next_id_--;
    threads_.emplace_back([this, id, run = std::move(run)] { work(id, run); });
    wanted_.insert(id);
    return id;
  }

  bool remove_worker(WorkerId id) {
    std::unique_lock lock(mutex_);
    const bool removed = wanted_.erase(id) > 0 && hiring_;
    lock.unlock();
    news_.notify_all();
    return removed;
  }

  Status delegate(T job, std::stop_token stop = {}) {
    const Status status = jobs_.send(std::move(job), stop);
    if (status == Status::ok) announce([] {});
    return status;
  }

  void request_stop() {
    std::call_once(close_once_, [this] {
      announce([this] { hiring_ = false; });
      jobs_.close();
      announce([this] { closed_ = true; });
    });
  }

  std::size_t stop() {
    if (const std::lock_guard lock(mutex_); insiders_.contains(std::this_thread::get_id())) {
      throw std::system_error(EDEADLK, std::generic_category());
    }
    request_stop();
    const std::lock_guard one_at_a_time(stop_mutex_);
    threads_.clear();
    while (jobs_.receive()) ++dropped_;
    return dropped_;
  }

 private:
  template <class Change>
  void announce(Change change) {
    {
      const std::lock_guard lock(mutex_);
      change();
    }
    news_.notify_all();
  }

  void work(WorkerId id, const std::function<void(T)>& run) noexcept {
    std::unique_lock lock(mutex_);
    insiders_.insert(std::this_thread::get_id());
    while (true) {
      news_.wait(lock, [&] { return !wanted_.contains(id) || closed_ || jobs_.size() > 0; });
      if (!wanted_.contains(id) || jobs_.size() == 0) break;
      std::optional<T> job = jobs_.receive();
      lock.unlock();
      std::exception_ptr error;
      try {
        run(std::move(*job));
      } catch (...) {
        error = std::current_exception();
      }
      if (error) on_error_ ? on_error_(error) : std::rethrow_exception(error);
      lock.lock();
    }
    insiders_.erase(std::this_thread::get_id());
  }

  Channel<T> jobs_;
  const std::function<void(std::exception_ptr)> on_error_;
  std::mutex mutex_;
  std::mutex stop_mutex_;
  std::condition_variable news_;
  std::once_flag close_once_;
  std::set<WorkerId> wanted_;
  std::set<std::thread::id> insiders_;
  WorkerId next_id_ = ~WorkerId{0};
  bool hiring_ = true;
  bool closed_ = false;
  std::size_t dropped_ = 0;
  std::vector<std::jthread> threads_;
};

}  // namespace workerpool
