// Measurements for the demos and examples. It is given, and needs Linux's /proc.
#pragma once

#include <malloc.h>
#include <unistd.h>

#include <chrono>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

namespace workerpool {

namespace given {

// A thread that has been joined can stay listed for some milliseconds, flagged as exiting.
inline bool is_live(const std::filesystem::path& task) {
  constexpr unsigned long kExitingFlag = 0x4;  // the kernel's PF_EXITING
  constexpr int kFieldAfterName = 3;
  constexpr int kFlagsField = 9;

  std::ifstream file(task / "stat");
  std::string line;
  if (!std::getline(file, line)) return false;  // it went while we were looking

  // The thread's name is in brackets, and may itself hold spaces and brackets.
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  std::string skipped;
  for (int field = kFieldAfterName; field < kFlagsField; ++field) fields >> skipped;
  unsigned long flags = 0;
  return (fields >> flags) && (flags & kExitingFlag) == 0;
}

}  // namespace given

// This process's threads, the main one included. ThreadSanitizer adds one of its own when the
// program starts its first.
inline int live_threads() {
  int count = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    if (given::is_live(task.path())) ++count;
  }
  return count;
}

// Prints both counts, and returns a status for `main`: success only if they are equal.
inline int compare_threads_with(int before) {
  const int after = live_threads();
  std::printf("\nLive threads: %d before, %d after\n", before, after);
  return after == before ? EXIT_SUCCESS : EXIT_FAILURE;
}

// How much physical memory this process occupies.
inline double resident_megabytes() {
#ifdef __GLIBC__
  // Or memory that an earlier experiment has freed would count against this one.
  malloc_trim(0);
#endif
  std::size_t total_pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> total_pages >> resident_pages;
  return static_cast<double>(resident_pages) * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

class Stopwatch {
 public:
  double milliseconds() const {
    return std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace workerpool
