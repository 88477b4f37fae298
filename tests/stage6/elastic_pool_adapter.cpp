#include "elastic_pool.hpp"

#include "stage6/elastic_pool_api.hpp"
#include "support/packing.hpp"

namespace api {

using Tested = workerpool::ElasticPool<support::Payload>;

struct ElasticPool::Subject {
  Tested pool;
};

ElasticPool::ElasticPool(std::size_t capacity) : subject_(new Subject{Tested(capacity)}) {}

ElasticPool::ElasticPool(std::size_t capacity, const Handler& on_error)
    : subject_(new Subject{Tested(capacity, on_error)}) {}

ElasticPool::~ElasticPool() { delete subject_; }

std::optional<WorkerId> ElasticPool::add_worker(const Run& run) {
  return subject_->pool.add_worker([run](support::Payload job) { run(job.number()); });
}

bool ElasticPool::remove_worker(WorkerId id) { return subject_->pool.remove_worker(id); }

workerpool::Status ElasticPool::delegate(int job, const std::stop_token& stop) {
  if (support::is_absent(stop)) return subject_->pool.delegate(support::pack(job));
  return subject_->pool.delegate(support::pack(job), stop);
}

void ElasticPool::request_stop() { subject_->pool.request_stop(); }
std::size_t ElasticPool::stop() { return subject_->pool.stop(); }

}  // namespace api
