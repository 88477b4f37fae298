// Style: one condition variable for everything, with notify_all after unlocking.
// The destructor waits for idleness before it tells the workers to leave.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

namespace workerpool {

class NaivePool {
 public:
  explicit NaivePool(std::size_t workers) {
    if (workers == 0) throw std::invalid_argument("no workers");
    try {
      while (threads_.size() < workers) threads_.emplace_back(&NaivePool::work, this);
    } catch (...) {
      dismiss();
      throw;
    }
  }

  ~NaivePool() {
    wait_idle();
    dismiss();
  }

  void submit(std::function<void()> job) {
    change([&] {
      queue_.push_back(std::move(job));
      ++submitted_;
    });
  }

  void wait_idle() {
    std::unique_lock lock(mutex_);
    while (finished_ != submitted_) changed_.wait(lock);
  }

 private:
  template <class Edit>
  void change(Edit edit) {
    {
      const std::scoped_lock lock(mutex_);
      edit();
    }
    changed_.notify_all();
  }

  void work() {
    while (auto job = take()) {
      (*job)();
      change([this] { ++finished_; });
    }
  }

  std::optional<std::function<void()>> take() {
    std::unique_lock lock(mutex_);
    while (!dismissed_ && queue_.empty()) changed_.wait(lock);
    if (dismissed_) return std::nullopt;
    std::function<void()> job = std::move(queue_.front());
    queue_.pop_front();
    return job;
  }

  void dismiss() {
    change([this] { dismissed_ = true; });
    for (std::thread& thread : threads_) thread.join();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> queue_;
  std::uint64_t submitted_ = 0;
  std::uint64_t finished_ = 0;
  bool dismissed_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace workerpool
