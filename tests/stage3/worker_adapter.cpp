#include "worker.hpp"

#include "stage3/crew_adapter.hpp"

template class api::Channel<api::Job>;

void api::worker(Jobs& jobs, Results& results, const Process& process,
                 const std::stop_token& stop) {
  workerpool::worker(jobs.subject().channel, results.subject().channel, support::pack(process),
                     stop);
}
