#include "drain.hpp"

#include "stage3/crew_adapter.hpp"
#include "stage5/drain_api.hpp"

template class api::Channel<api::Job>;

api::Report api::run_and_drain(Jobs& input, const Process& process, const OnOutcome& on_outcome,
                               const DrainOptions& options) {
  const workerpool::OnOutcome<support::Output> unpacking =
      [&](const workerpool::Outcome<support::Output>& outcome) {
        Outcome unpacked{outcome.job_id, outcome.fate, std::nullopt, outcome.error};
        if (outcome.output) unpacked.output = outcome.output->number();
        on_outcome(unpacked);
      };
  return workerpool::run_and_drain<support::Payload, support::Output>(
      input.subject().channel, support::pack(process), unpacking, options);
}
