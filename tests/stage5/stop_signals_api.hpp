// StopSignals as its tests see it.
#pragma once

#include <stop_token>

namespace api {

class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  std::stop_token first() const;
  std::stop_token second() const;

 private:
  struct Subject;
  const Subject* subject_;
};

}  // namespace api
