// Pool as its tests see it.
#pragma once

#include "stage3/worker_api.hpp"

namespace api {

class Pool {
 public:
  Pool(std::size_t workers, const Process& process, const std::stop_token& parent = {});
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool();

  workerpool::Status submit(const Job& job);
  Results results();
  void shutdown();
  void cancel();

 private:
  struct Subject;
  Subject* subject_;  // a plain pointer stays usable by jobs during the destructor
};

}  // namespace api
