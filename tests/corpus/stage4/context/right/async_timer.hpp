// Style: the timer is a std::async task that waits on a future, which only the destructor fulfils.
// call_once picks the cause.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>

#include "types.hpp"

namespace workerpool {

class Context {
 public:
  explicit Context(std::stop_token parent = {}) {
    link_.emplace(std::move(parent), [this] { cancel(); });
  }

  Context(std::stop_token parent, std::chrono::steady_clock::duration timeout)
      : Context(std::move(parent)) {
    const auto now = std::chrono::steady_clock::now();
    if (timeout.count() <= 0) {
      finish(Cause::deadline_exceeded);
    } else if (timeout < std::chrono::steady_clock::time_point::max() - now) {
      timer_ = std::async(std::launch::async, [this, deadline = now + timeout] {
        if (dismissed_.wait_until(deadline) == std::future_status::timeout) {
          finish(Cause::deadline_exceeded);
        }
      });
    }
  }

  ~Context() {
    link_.reset();
    cancel();
    dismiss_.set_value();
  }

  void cancel() { finish(Cause::cancelled); }
  std::stop_token token() const { return source_.get_token(); }
  Cause cause() const { return cause_.load(std::memory_order_acquire); }

 private:
  void finish(Cause why) {
    std::call_once(decided_, [&] { cause_.store(why, std::memory_order_release); });
    source_.request_stop();
  }

  std::once_flag decided_;
  std::atomic<Cause> cause_ = Cause::none;
  std::stop_source source_;
  std::promise<void> dismiss_;
  std::future<void> dismissed_ = dismiss_.get_future();
  std::optional<std::stop_callback<std::function<void()>>> link_;
  std::future<void> timer_;  // last: destroying it joins the thread
};

}  // namespace workerpool
