// Style: keeps two statistics together in one 16-byte std::atomic.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "types.hpp"

namespace workerpool {

class NaivePool {
 public:
  explicit NaivePool(std::size_t workers) {
    if (workers == 0) throw std::invalid_argument("no workers");
    try {
      for (std::size_t i = 0; i < workers; ++i) threads_.emplace_back([this] { work(); });
    } catch (...) {
      finish();
      throw;
    }
  }
  ~NaivePool() { finish(); }

  void submit(std::function<void()> job) {
    std::lock_guard lock(mutex_);
    jobs_.push_back(std::move(job));
    ++pending_;
    count(1, 0);
    work_.notify_one();
  }

  void wait_idle() {
    std::unique_lock lock(mutex_);
    idle_.wait(lock, [this] { return pending_ == 0; });
  }

  struct Totals {
    std::uint64_t submitted;
    std::uint64_t finished;
  };
  Totals totals() const { return totals_.load(); }

 private:
  void count(std::uint64_t submitted, std::uint64_t finished) {
    Totals old = totals_.load();
    while (
        !totals_.compare_exchange_weak(old, {old.submitted + submitted, old.finished + finished})) {
    }
  }

  void finish() {
    wait_idle();
    {
      std::lock_guard lock(mutex_);
      done_ = true;
      work_.notify_all();
    }
    for (auto& thread : threads_) thread.join();
  }

  void work() {
    for (;;) {
      std::unique_lock lock(mutex_);
      work_.wait(lock, [this] { return done_ || !jobs_.empty(); });
      if (jobs_.empty()) return;
      std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      job();
      job = nullptr;
      count(0, 1);
      lock.lock();
      if (--pending_ == 0) idle_.notify_all();
    }
  }

  std::atomic<Totals> totals_{Totals{0, 0}};
  std::mutex mutex_;
  std::condition_variable work_;
  std::condition_variable idle_;
  std::deque<std::function<void()>> jobs_;
  std::size_t pending_ = 0;
  bool done_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace workerpool
