// How a reader tells an output from an error.
#include <cstdio>
#include <exception>
#include <optional>
#include <stdexcept>

#include "types.hpp"

using namespace workerpool;

// [print]
void print(const Result<int>& result) {
  try {
    if (result.error) std::rethrow_exception(result.error);
    std::printf("job %zu: %d\n", result.job_id, *result.output);
  } catch (const std::exception& error) {
    std::printf("job %zu failed: %s\n", result.job_id, error.what());
  } catch (...) {
    std::printf("job %zu failed\n", result.job_id);
  }
}
// [/print]

int main() {
  print({1, 42, nullptr});
  print({2, std::nullopt, std::make_exception_ptr(std::runtime_error("disk full"))});
  print({3, std::nullopt, std::make_exception_ptr(404)});
}
