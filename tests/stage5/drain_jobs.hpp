// Jobs and outcomes, as the readable tests and the scenarios of run_and_drain share them.
#pragma once

#include "stage3/jobs.hpp"
#include "stage5/drain_api.hpp"

namespace drain_jobs {

// Throws anything but Cancelled, which has a meaning of its own here.
[[noreturn]] inline void throw_for(int number) {
  try {
    support::throw_number(number);
  } catch (const workerpool::Cancelled&) {
    throw support::Oddity{number};
  }
}

struct OddCancelled : workerpool::Cancelled, support::Oddity {
  explicit OddCancelled(int number) : Oddity{number} {}
};

// Odd jobs throw a derived type, which a copy of the base class would lose.
[[noreturn]] inline void throw_cancelled(int number) {
  if (number % 2 == 1) throw OddCancelled(number);
  throw workerpool::Cancelled();
}

inline bool is_error_of(int number, const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const support::Oddity& oddity) {
    return oddity.number == number;
  } catch (const workerpool::Cancelled&) {
    return number % 2 == 0;
  } catch (...) {
    return false;
  }
}

inline void require_d2(bool holds, const char* message) {
  if (!holds) explorer::fail(explorer::Fault::assertion, message, "D2");
}

// The number of the job that an outcome belongs to, once the outcome is seen to fit that job.
inline int checked_number(const api::Outcome& outcome) {
  require_d2(outcome.job_id > support::id_of(10'000), "An outcome must carry its job's whole id.");
  const int number = static_cast<int>(support::id_of(0) - outcome.job_id);
  const bool threw = outcome.fate == api::Fate::failed || outcome.fate == api::Fate::cancelled;
  require_d2(outcome.output.has_value() == (outcome.fate == api::Fate::completed),
             "An outcome must have an output if its job completed, and only then.");
  require_d2(static_cast<bool>(outcome.error) == threw,
             "An outcome must have an error if its job failed or was cancelled, and only then.");
  require_d2(!outcome.output || outcome.output == number * 10,
             "An outcome must carry its own job's id and output.");
  require_d2(!threw || is_error_of(number, outcome.error),
             "The error must be the very exception that its job threw, of the same type.");
  return number;
}

}  // namespace drain_jobs
