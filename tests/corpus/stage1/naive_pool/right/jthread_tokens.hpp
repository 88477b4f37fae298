// Style: jthreads that wait on a condition_variable_any with their own tokens. No destructor.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <list>
#include <mutex>
#include <stdexcept>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

namespace workerpool {

class NaivePool {
 public:
  explicit NaivePool(std::size_t workers) {
    if (workers == 0) throw std::invalid_argument("no workers");
    while (threads_.size() < workers) {
      threads_.emplace_back([this](std::stop_token stop) { work(stop); });
    }
  }

  void submit(std::function<void()> job) {
    {
      const std::scoped_lock lock(mutex_);
      queue_.push_back(std::move(job));
    }
    has_work_.notify_one();
  }

  void wait_idle() {
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [this] { return queue_.empty() && running_ == 0; });
  }

 private:
  // A stopped wait still answers with its predicate, so the queue drains first.
  void work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (has_work_.wait(lock, stop, [this] { return !queue_.empty(); })) {
      std::function<void()> job = std::move(queue_.front());
      queue_.pop_front();
      ++running_;
      lock.unlock();
      job();
      lock.lock();
      if (--running_ == 0 && queue_.empty()) idle_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::condition_variable idle_;
  std::list<std::function<void()>> queue_;
  std::size_t running_ = 0;
  std::vector<std::jthread> threads_;  // last, so joined first
};

}  // namespace workerpool
