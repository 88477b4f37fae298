// NaivePool as its tests see it. Only the adapter includes the exercise, so the tests compile once.
#pragma once

#include <cstddef>
#include <functional>

namespace api {

class NaivePool {
 public:
  explicit NaivePool(std::size_t workers);
  NaivePool(const NaivePool&) = delete;
  NaivePool& operator=(const NaivePool&) = delete;
  ~NaivePool();

  void submit(std::function<void()> job);
  void wait_idle();

 private:
  struct Subject;
  Subject* subject_;  // a plain pointer stays usable by jobs during the destructor
};

}  // namespace api
