// Between the tests' numbers and the parcels that an exercise is given.
#pragma once

#include <stop_token>
#include <utility>

#include "support/parcel.hpp"
#include "types.hpp"

namespace support {

inline Payload pack(int number) { return Payload(number); }
inline int unpack(const Payload& payload) { return payload.number(); }

inline workerpool::Job<Payload> pack(const workerpool::Job<int>& job) {
  return {job.id, Payload(job.payload)};
}

inline workerpool::Job<int> unpack(const workerpool::Job<Payload>& job) {
  return {job.id, job.payload.number()};
}

inline workerpool::Result<Output> pack(const workerpool::Result<int>& result) {
  workerpool::Result<Output> packed{result.job_id, std::nullopt, result.error};
  if (result.output) packed.output.emplace(*result.output);
  return packed;
}

inline workerpool::Result<int> unpack(const workerpool::Result<Output>& result) {
  workerpool::Result<int> unpacked{result.job_id, std::nullopt, result.error};
  if (result.output) unpacked.output = result.output->number();
  return unpacked;
}

inline workerpool::Process<Payload, Output> pack(workerpool::Process<int, int> process) {
  return [process = std::move(process)](Payload payload, const std::stop_token& stop) {
    return Output(process(payload.number(), stop));
  };
}

template <class Value>
using Packed = decltype(support::pack(std::declval<Value>()));

// An adapter then leaves the argument out, which checks the exercise's default.
inline bool is_absent(const std::stop_token& stop) { return stop == std::stop_token(); }

}  // namespace support
