// Context as its tests see it.
#pragma once

#include <chrono>
#include <stop_token>

#include "types.hpp"

namespace api {

class Context {
 public:
  explicit Context(const std::stop_token& parent = {});
  Context(const std::stop_token& parent, std::chrono::steady_clock::duration timeout);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  void cancel();
  std::stop_token token() const;
  workerpool::Cause cause() const;

 private:
  struct Subject;
  Subject* subject_;  // a plain pointer stays usable by stop callbacks during the destructor
};

}  // namespace api
