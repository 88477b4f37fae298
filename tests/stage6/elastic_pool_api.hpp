// ElasticPool as its tests see it.
#pragma once

#include <cstddef>
#include <exception>
#include <functional>
#include <optional>
#include <stop_token>

#include "types.hpp"

namespace api {

using workerpool::WorkerId;
using Run = std::function<void(int)>;
using Handler = std::function<void(const std::exception_ptr&)>;

class ElasticPool {
 public:
  explicit ElasticPool(std::size_t capacity);
  ElasticPool(std::size_t capacity, const Handler& on_error);
  ElasticPool(const ElasticPool&) = delete;
  ElasticPool& operator=(const ElasticPool&) = delete;
  ~ElasticPool();

  std::optional<WorkerId> add_worker(const Run& run);
  bool remove_worker(WorkerId id);
  workerpool::Status delegate(int job, const std::stop_token& stop = {});
  void request_stop();
  std::size_t stop();

 private:
  struct Subject;
  Subject* subject_;  // a plain pointer stays usable by jobs during the destructor
};

}  // namespace api
