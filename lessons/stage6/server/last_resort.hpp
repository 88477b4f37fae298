// The library cannot abandon a request, so a client that sends slowly can hold the listener open.
#pragma once

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <optional>
#include <stop_token>

#include "context.hpp"

namespace server {

// Ends the process if this object still exists a second after `hurry` has stopped.
class LastResort {
 public:
  explicit LastResort(const std::stop_token& hurry) : start_(hurry, [this] { start_timer(); }) {}

 private:
  using Callback = std::stop_callback<std::function<void()>>;

  void start_timer() {
    timer_.emplace(std::stop_token(), std::chrono::seconds(1));
    leave_.emplace(timer_->token(), [] {
      std::fputs("A client is still sending its request. Leaving without it.\n", stderr);
      std::_Exit(EXIT_FAILURE);
    });
  }

  // Destroyed from the bottom up: `leave_` is gone before the timer's destructor stops its token.
  std::optional<workerpool::Context> timer_;
  std::optional<Callback> leave_;
  Callback start_;
};

}  // namespace server
