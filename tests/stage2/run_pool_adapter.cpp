#include "run_pool.hpp"
#include "stage2/run_pool_api.hpp"
#include "support/packing.hpp"

namespace api {

using support::Output;
using support::Payload;

std::vector<int> run_pool(const std::vector<int>& inputs, std::size_t limit,
                          const workerpool::Process<int, int>& process,
                          const std::stop_token& stop) {
  const std::vector<Payload> payloads(inputs.begin(), inputs.end());
  // It owns a copy, so that calling it after a move shows.
  const auto process_payload = [process = process](const Payload& payload,
                                                   const std::stop_token& token) {
    return Output(process(payload.number(), token));
  };
  const std::vector<Output> outputs = workerpool::run_pool(payloads, limit, process_payload, stop);
  std::vector<int> numbers(outputs.size());
  for (std::size_t i = 0; i < outputs.size(); ++i) numbers[i] = outputs[i].number();
  return numbers;
}

std::vector<bool> run_pool_for_bools(const std::vector<int>& inputs, std::size_t limit,
                                     const workerpool::Process<int, bool>& process,
                                     const std::stop_token& stop) {
  const auto process_int = [&process](const int& input, std::stop_token token) {
    return process(input, std::move(token));
  };
  if (support::is_absent(stop)) return workerpool::run_pool(inputs, limit, process_int);
  return workerpool::run_pool(inputs, limit, process_int, stop);
}

}  // namespace api
