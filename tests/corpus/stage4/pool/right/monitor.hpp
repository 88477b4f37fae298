// Style: one monitor, with no jobs channel, Context or Supervisor. Workers take each job straight
// from the stack of the submit that offers it.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <list>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include "channel.hpp"
#include "types.hpp"

namespace workerpool {

template <class In, class Out>
class Pool {
 public:
  Pool(std::size_t workers, Process<In, Out> process, std::stop_token parent = {})
      : process_(std::move(process)),
        active_(workers),
        link_(std::move(parent), [this] { cancel(); }) {
    if (workers == 0) throw std::invalid_argument("no workers");
    try {
      while (threads_.size() < workers) threads_.emplace_back([this] { work(); });
    } catch (...) {
      cancel();
      throw;
    }
  }

  ~Pool() { cancel(); }

  Status submit(Job<In> job) {
    std::unique_lock lock(mutex_);
    Offer offer{&job, false};
    if (open()) {
      offers_.push_back(&offer);
      offered_.notify_one();
      answered_.wait(lock, [&] { return offer.taken || !open(); });
      offers_.remove(&offer);
    }
    if (offer.taken) return Status::ok;
    return shut_down_ ? Status::closed : Status::cancelled;
  }

  Channel<Result<Out>>& results() { return results_; }

  void shutdown() { raise(shut_down_); }

  // The flag first, so that a job which sees its token stopped finds submit refusing.
  void cancel() {
    raise(cancelled_);
    source_.request_stop();
  }

 private:
  struct Offer {
    Job<In>* job;
    bool taken;
  };

  bool open() const { return !shut_down_ && !cancelled_; }

  void raise(bool& flag) {
    const std::scoped_lock lock(mutex_);
    flag = true;
    offered_.notify_all();
    answered_.notify_all();
  }

  std::optional<Job<In>> take() {
    std::unique_lock lock(mutex_);
    offered_.wait(lock, [this] { return !open() || !offers_.empty(); });
    if (!open()) return std::nullopt;
    Offer* offer = offers_.front();
    offers_.pop_front();
    offer->taken = true;
    answered_.notify_all();
    return std::move(*offer->job);
  }

  void work() {
    while (std::optional<Job<In>> job = take()) {
      Result<Out> result{job->id, std::nullopt, nullptr};
      try {
        result.output.emplace(process_(std::move(job->payload), source_.get_token()));
      } catch (...) {
        result.error = std::current_exception();
      }
      results_.send(std::move(result), source_.get_token());
    }
    if (--active_ == 0) results_.close();
  }

  const Process<In, Out> process_;
  Channel<Result<Out>> results_;
  std::mutex mutex_;
  std::condition_variable offered_;
  std::condition_variable answered_;
  std::list<Offer*> offers_;
  bool shut_down_ = false;
  bool cancelled_ = false;
  std::atomic<std::size_t> active_;
  std::stop_source source_;
  std::stop_callback<std::function<void()>> link_;
  std::vector<std::jthread> threads_;  // last, so joined first
};

}  // namespace workerpool
