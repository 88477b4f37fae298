// Stage 1: a fixed set of threads that share one unbounded queue.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

namespace workerpool {

class NaivePool {
 public:
  explicit NaivePool(std::size_t workers) {
    if (workers == 0) throw std::invalid_argument("a pool needs at least one worker");
    try {
      for (std::size_t i = 0; i < workers; ++i) threads_.emplace_back([this] { work(); });
    } catch (...) {
      // No destructor runs for an object whose constructor throws.
      stop_and_join();
      throw;
    }
  }

  NaivePool(const NaivePool&) = delete;
  NaivePool& operator=(const NaivePool&) = delete;

  ~NaivePool() { stop_and_join(); }

  void submit(std::function<void()> job) {
    const std::lock_guard lock(mutex_);
    queue_.push_back(std::move(job));
    ++unfinished_;
    has_work_.notify_one();
  }

  void wait_idle() {
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [this] { return unfinished_ == 0; });
  }

 private:
  void work() {
    while (run_next_job()) finish_job();
  }

  // False once the pool is stopping and nothing is queued. A job that another worker is still
  // running may submit more, but that worker comes back here and finds it.
  bool run_next_job() {
    std::unique_lock lock(mutex_);
    has_work_.wait(lock, [this] { return stopping_ || !queue_.empty(); });
    if (queue_.empty()) return false;
    const std::function<void()> job = std::move(queue_.front());
    queue_.pop_front();
    // Unlocked, so that jobs run side by side and may call submit.
    lock.unlock();
    job();
    return true;
  }

  void finish_job() {
    const std::lock_guard lock(mutex_);
    if (--unfinished_ == 0) idle_.notify_all();
  }

  void stop_and_join() {
    {
      // Under the mutex, or a worker could check the flag, miss the notify and sleep for ever.
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    has_work_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  std::mutex mutex_;
  // One condition variable for each thing waited for, so that notify_one wakes the right kind.
  std::condition_variable has_work_;
  std::condition_variable idle_;
  std::deque<std::function<void()>> queue_;
  std::size_t unfinished_ = 0;  // queued or running: an empty queue is not yet an idle pool
  bool stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace workerpool
