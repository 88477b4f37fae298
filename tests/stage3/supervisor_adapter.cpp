#include "supervisor.hpp"

#include "stage3/crew_adapter.hpp"
#include "stage3/supervisor_api.hpp"

template class api::Channel<api::Job>;

namespace api {

using Tested = workerpool::Supervisor<support::Payload, support::Output>;

struct Supervisor::Subject {
  Tested supervisor;
};

Supervisor::Supervisor(std::size_t workers, Jobs& jobs, const Process& process,
                       const std::stop_token& stop)
    : subject_(support::is_absent(stop)
                   ? new Subject{Tested(workers, jobs.subject().channel, support::pack(process))}
                   : new Subject{
                         Tested(workers, jobs.subject().channel, support::pack(process), stop)}) {}

Supervisor::~Supervisor() { delete subject_; }

Results Supervisor::results() {
  return Results(std::make_unique<Results::Subject>(subject_->supervisor.results()));
}

}  // namespace api
