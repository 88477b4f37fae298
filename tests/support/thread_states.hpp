// What the kernel says about this process's threads. The fields are those of proc(5).
#pragma once

#include <chrono>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace support {

enum class Activity : std::uint8_t { runs, waits, waits_with_time_out };

struct ThreadState {
  std::string id;
  Activity activity = Activity::runs;
  std::uint64_t times_slept = 0;
  std::chrono::milliseconds cpu_time{0};

  bool operator==(const ThreadState&) const = default;
};

using ThreadIds = std::set<std::string>;
using ThreadStates = std::vector<ThreadState>;

ThreadIds live_thread_ids();
ThreadStates states_of_threads_except(const ThreadIds& known);

}  // namespace support
