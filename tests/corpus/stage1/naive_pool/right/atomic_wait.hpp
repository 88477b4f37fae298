// Style: no condition variable. Workers spin briefly, then sleep in atomic::wait on a counter.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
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
    if (workers == 0) throw std::invalid_argument("no workers");
    try {
      while (threads_.size() < workers) threads_.emplace_back([this] { work(); });
    } catch (...) {
      stop();
      throw;
    }
  }

  ~NaivePool() { stop(); }

  void submit(std::function<void()> job) {
    {
      const std::scoped_lock lock(mutex_);
      queue_.push_back(std::move(job));
      ++unfinished_;
    }
    announce();
  }

  void wait_idle() {
    while (const std::uint32_t seen = unfinished_.load()) unfinished_.wait(seen);
  }

 private:
  static constexpr int kSpins = 32;

  void work() {
    for (;;) {
      // Both are read before the queue, so that no later change is missed.
      const std::uint32_t seen = events_.load();
      const bool stopping = stopping_.load();
      if (run_one()) continue;
      if (stopping) return;
      for (int i = 0; i < kSpins && events_.load() == seen; ++i) std::this_thread::yield();
      events_.wait(seen);
    }
  }

  bool run_one() {
    std::unique_lock lock(mutex_);
    if (queue_.empty()) return false;
    const std::function<void()> job = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    job();
    if (--unfinished_ == 0) unfinished_.notify_all();
    return true;
  }

  void announce() {
    ++events_;
    events_.notify_all();
  }

  void stop() {
    stopping_ = true;
    announce();
  }

  std::mutex mutex_;
  std::deque<std::function<void()>> queue_;
  std::atomic<std::uint32_t> events_ = 0;
  std::atomic<std::uint32_t> unfinished_ = 0;
  std::atomic<bool> stopping_ = false;
  std::vector<std::jthread> threads_;  // last, so joined first
};

}  // namespace workerpool
