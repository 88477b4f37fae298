#include "pool.hpp"

#include "stage3/crew_adapter.hpp"
#include "stage4/pool_api.hpp"

namespace api {

using Tested = workerpool::Pool<support::Payload, support::Output>;

struct Pool::Subject {
  Tested pool;
};

Pool::Pool(std::size_t workers, const Process& process, const std::stop_token& parent)
    : subject_(support::is_absent(parent)
                   ? new Subject{Tested(workers, support::pack(process))}
                   : new Subject{Tested(workers, support::pack(process), parent)}) {}

Pool::~Pool() { delete subject_; }
workerpool::Status Pool::submit(const Job& job) {
  return subject_->pool.submit(support::pack(job));
}
void Pool::shutdown() { subject_->pool.shutdown(); }
void Pool::cancel() { subject_->pool.cancel(); }

Results Pool::results() {
  return Results(std::make_unique<Results::Subject>(subject_->pool.results()));
}

}  // namespace api
