// Style: each idle worker sleeps on a semaphore of its own, and the latest to idle is woken first.
// Each wait_idle waits for a promise.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <list>
#include <mutex>
#include <semaphore>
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
      while (threads_.size() < workers) {
        std::binary_semaphore* bell = &bells_.emplace_back(0);
        threads_.emplace_back([this, bell] { work(*bell); });
      }
    } catch (...) {
      stop();
      throw;
    }
  }

  ~NaivePool() { stop(); }

  void submit(std::function<void()> job) {
    const std::scoped_lock lock(mutex_);
    queue_.push_back(std::move(job));
    ++unfinished_;
    if (!sleepers_.empty()) wake_one();
  }

  void wait_idle() {
    std::unique_lock lock(mutex_);
    if (unfinished_ == 0) return;
    const std::future<void> idle = watchers_.emplace_back().get_future();
    lock.unlock();
    idle.wait();
  }

 private:
  void work(std::binary_semaphore& bell) {
    std::unique_lock lock(mutex_);
    while (!stopping_ || !queue_.empty()) {
      if (queue_.empty()) {
        sleepers_.push_back(&bell);
        lock.unlock();
        bell.acquire();
        lock.lock();
      } else {
        run_oldest(lock);
      }
    }
  }

  void run_oldest(std::unique_lock<std::mutex>& lock) {
    const std::function<void()> job = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    job();
    lock.lock();
    if (--unfinished_ > 0) return;
    for (std::promise<void>& watcher : watchers_) watcher.set_value();
    watchers_.clear();
  }

  void wake_one() {
    sleepers_.back()->release();
    sleepers_.pop_back();
  }

  void stop() {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
    while (!sleepers_.empty()) wake_one();
  }

  std::mutex mutex_;
  std::deque<std::function<void()>> queue_;
  std::list<std::binary_semaphore> bells_;
  std::vector<std::binary_semaphore*> sleepers_;
  std::vector<std::promise<void>> watchers_;
  std::size_t unfinished_ = 0;
  bool stopping_ = false;
  std::vector<std::jthread> threads_;  // last, so joined first
};

}  // namespace workerpool
