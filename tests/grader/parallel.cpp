#include "grader/parallel.hpp"

#include <sched.h>

namespace grader {
namespace {

std::size_t count_cores() {
  if (const char* jobs = std::getenv("JOBS"); jobs != nullptr && *jobs != '\0') {
    const int wanted = std::atoi(jobs);
    if (wanted < 1) throw Error("JOBS={} is not a number of processes, such as JOBS=2.", jobs);
    return static_cast<std::size_t>(wanted);
  }
  cpu_set_t allowed;
  std::size_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  std::size_t quota = 0;
  std::size_t period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && period > 0) {
    cores = std::min(cores, (quota + period - 1) / period);
  }
  return std::max<std::size_t>(cores, 1);
}

}  // namespace

std::size_t usable_cores() {
  static const std::size_t cores = count_cores();
  return cores;
}

void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  std::once_flag failed;
  std::exception_ptr error;
  const auto take_work = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      std::call_once(failed, [&] { error = std::current_exception(); });
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (std::size_t i = 1; i < std::min(count, usable_cores()); ++i) {
      helpers.emplace_back(take_work);
    }
    take_work();
  }
  if (error) std::rethrow_exception(error);
}

}  // namespace grader
