// A thread of the pool's own joins the workers as they leave, and hands stop's count to a shared
// future. The queue is a ring, reserved whole. A worker is removed through its jthread's token.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <system_error>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>

#include "types.hpp"

namespace workerpool {

template <class T>
class ElasticPool {
 public:
  explicit ElasticPool(std::size_t capacity,
                       std::function<void(std::exception_ptr)> on_error = nullptr)
      : ring_(capacity), on_error_(std::move(on_error)) {
    if (capacity == 0) throw std::invalid_argument("capacity");
    reaper_ = std::jthread([this] { dropped_.set_value(reap()); });
  }

  ~ElasticPool() { stop(); }

  std::optional<WorkerId> add_worker(std::function<void(T)> run) {
    const std::lock_guard lock(mutex_);
    if (closed_) return std::nullopt;
    const WorkerId id = ++generation_ << 32;
    crew_.emplace(id, std::jthread([this, id, run = std::move(run)](std::stop_token removed) {
                    work(id, run, removed);
                  }));
    return id;
  }

  bool remove_worker(WorkerId id) {
    const std::lock_guard lock(mutex_);
    const auto found = crew_.find(id);
    return found != crew_.end() && found->second.request_stop();
  }

  Status delegate(T job, std::stop_token stop = {}) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [this] { return closed_ || size_ < ring_.size(); });
    if (closed_) return Status::closed;
    if (stop.stop_requested()) return Status::cancelled;
    ring_[(head_ + size_++) % ring_.size()].emplace(std::move(job));
    changed_.notify_all();
    return Status::ok;
  }

  void request_stop() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    changed_.notify_all();
    departure_.notify_one();
  }

  std::size_t stop() {
    std::unique_lock lock(mutex_);
    for (const auto& [id, thread] : crew_) {
      if (thread.get_id() != std::this_thread::get_id()) continue;
      throw std::system_error(std::make_error_code(std::errc::resource_deadlock_would_occur));
    }
    lock.unlock();
    request_stop();
    return std::shared_future<std::size_t>(outcome_).get();
  }

 private:
  void work(WorkerId id, const std::function<void(T)>& run, const std::stop_token& removed) {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, removed, [this] { return closed_ || size_ > 0; });
      if (removed.stop_requested() || size_ == 0) break;
      T job = std::move(*ring_[head_]);
      head_ = (head_ + 1) % ring_.size();
      if (size_-- == ring_.size()) changed_.notify_all();
      lock.unlock();
      try {
        run(std::move(job));
      } catch (...) {
        on_error_ ? on_error_(std::current_exception()) : std::terminate();
      }
      lock.lock();
    }
    departed_.push_back(std::move(crew_.extract(id).mapped()));
    departure_.notify_one();
  }

  std::size_t reap() {
    std::unique_lock lock(mutex_);
    while (true) {
      departure_.wait(lock, [this] { return !departed_.empty() || (closed_ && crew_.empty()); });
      if (departed_.empty()) return size_;
      std::vector<std::jthread> threads = std::exchange(departed_, {});
      lock.unlock();
      threads.clear();
      lock.lock();
    }
  }

  std::vector<std::optional<T>> ring_;
  const std::function<void(std::exception_ptr)> on_error_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::condition_variable departure_;
  std::size_t head_ = 0;
  std::size_t size_ = 0;
  bool closed_ = false;
  WorkerId generation_ = 0;
  std::unordered_map<WorkerId, std::jthread> crew_;
  std::vector<std::jthread> departed_;
  std::promise<std::size_t> dropped_;
  const std::shared_future<std::size_t> outcome_ = dropped_.get_future();
  std::jthread reaper_;
};

}  // namespace workerpool
