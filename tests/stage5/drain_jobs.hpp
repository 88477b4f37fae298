// Jobs and outcomes, as the readable tests and the scenarios of run_and_drain share them.
#pragma once

#include <new>

#include "stage5/drain_api.hpp"
#include "support/testing.hpp"

namespace drain_jobs {

// Ids need more than 32 bits, and are in the opposite order to the jobs.
inline constexpr std::size_t kIdBase = (std::size_t{1} << 40) + 1000;
inline api::Job job(int number) { return {kIdBase - static_cast<std::size_t>(number), number}; }

// Job 1 throws no std::exception, and jobs 3 and 4 throw what the run itself might.
[[noreturn]] inline void throw_for(int number) {
  if (number == 3)
    throw std::system_error(make_error_code(std::errc::resource_unavailable_try_again));
  if (number == 4) throw std::bad_alloc();
  support::throw_number(number);
}

template <class Exception>
bool holds(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const Exception&) {
    return true;
  } catch (...) {
    return false;
  }
}

inline bool is_error_of(int number, const std::exception_ptr& error) {
  if (holds<workerpool::Cancelled>(error)) return true;
  if (number == 3) return holds<std::system_error>(error);
  return number == 4 ? holds<std::bad_alloc>(error) : support::number_thrown(error) == number;
}

inline void require_d2(bool holds, const char* message) {
  if (!holds) explorer::fail(explorer::Fault::assertion, message, "D2");
}

// The number of the job that an outcome belongs to, once the outcome is seen to fit that job.
inline int checked_number(const api::Outcome& outcome) {
  require_d2(kIdBase - outcome.job_id < 1000, "An outcome has an id that no job had.");
  const int number = static_cast<int>(kIdBase - outcome.job_id);
  const bool threw = outcome.fate == api::Fate::failed || outcome.fate == api::Fate::cancelled;
  require_d2(outcome.output.has_value() == (outcome.fate == api::Fate::completed),
             "An outcome must have an output if its job completed, and only then.");
  require_d2(static_cast<bool>(outcome.error) == threw,
             "An outcome must have an error if its job failed or was cancelled, and only then.");
  require_d2(!outcome.output || outcome.output == number * 10,
             "An outcome must carry its own job's id and output.");
  require_d2(!threw || is_error_of(number, outcome.error), "The error must be what its job threw.");
  return number;
}

}  // namespace drain_jobs
