#include "naive_pool.hpp"
#include "stage1/naive_pool_api.hpp"

namespace api {

struct NaivePool::Subject {
  workerpool::NaivePool pool;
};

NaivePool::NaivePool(std::size_t workers) : subject_(new Subject{workerpool::NaivePool(workers)}) {}
NaivePool::~NaivePool() { delete subject_; }
void NaivePool::submit(std::function<void()> job) { subject_->pool.submit(std::move(job)); }
void NaivePool::wait_idle() { subject_->pool.wait_idle(); }

}  // namespace api
