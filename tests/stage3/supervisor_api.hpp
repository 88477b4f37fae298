// Supervisor as its tests see it.
#pragma once

#include "stage3/worker_api.hpp"

namespace api {

class Supervisor {
 public:
  Supervisor(std::size_t workers, Jobs& jobs, const Process& process,
             const std::stop_token& stop = {});
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  Results results();

 private:
  struct Subject;
  Subject* subject_;
};

}  // namespace api
