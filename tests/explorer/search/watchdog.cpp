#include "explorer/search/watchdog.hpp"

#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <fstream>
#include <string>

namespace explorer {
namespace {

using namespace std::chrono_literals;

constexpr auto kLongestTestStep = 750ms;
constexpr auto kLongestProgramStep = 10s;
constexpr int kMostLooksAsleep = 100;
// Resident memory, because TSan cannot live with a limit on address space.
constexpr std::size_t kMostTestMemory = std::size_t{450} << 20;
constexpr std::size_t kMostProgramMemory = std::size_t{2} << 30;

std::chrono::nanoseconds cpu_time(pid_t process) {
  clockid_t clock = 0;
  timespec time{};
  if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::size_t resident_bytes(const std::string& folder) {
  std::size_t total_pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream(folder + "/statm") >> total_pages >> resident_pages;
  return resident_pages * static_cast<std::size_t>(getpagesize());
}

// A thread that only waits for a CPU is not asleep.
bool all_threads_sleep(const std::string& folder) {
  std::error_code gone;
  for (const auto& task : std::filesystem::directory_iterator(folder + "/task", gone)) {
    std::string status;
    std::getline(std::ifstream(task.path() / "stat"), status);
    if (status.find(") S ") == std::string::npos) return false;
  }
  return true;
}

}  // namespace

Alarm Watchdog::look(std::uint64_t heartbeat) {
  const std::string folder = "/proc/" + std::to_string(child_);
  const bool is_test = subject_ == Subject::test;
  if (resident_bytes(folder) > (is_test ? kMostTestMemory : kMostProgramMemory)) {
    return {Fault::out_of_memory, "It uses more and more memory."};
  }
  const std::chrono::nanoseconds cpu = cpu_time(child_);
  if (heartbeat != last_heartbeat_) {
    last_heartbeat_ = heartbeat;
    cpu_at_last_heartbeat_ = cpu;
    looks_asleep_ = 0;
  }
  if (cpu - cpu_at_last_heartbeat_ > (is_test ? kLongestTestStep : kLongestProgramStep)) {
    return {Fault::timeout, "A thread is in a loop that never ends."};
  }
  // Not in a row: TSan's own thread wakes now and then, and on a busy machine waits long for a CPU.
  if (all_threads_sleep(folder)) ++looks_asleep_;
  if (looks_asleep_ > kMostLooksAsleep) {
    return {is_test ? Fault::timeout : Fault::unsupported,
            "A thread is blocked in a system call that the explorer does not control."};
  }
  return {};
}

}  // namespace explorer
