#include "support/thread_states.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "measure.hpp"

namespace support {
namespace {

namespace fs = std::filesystem;

constexpr const char* kTasks = "/proc/self/task";

// The file holds the number and arguments of the system call that the thread is blocked in.
bool has_time_out(const fs::path& task) {
  std::ifstream file(task / "syscall");
  long call = -1;
  std::array<std::uint64_t, 6> arguments{};
  file >> call >> std::hex;
  for (std::uint64_t& argument : arguments) file >> argument;
  if (!file) return false;
  switch (call) {
    case SYS_nanosleep:
    case SYS_clock_nanosleep: return true;
    case SYS_rt_sigtimedwait:
    case SYS_ppoll: return arguments[2] != 0;
    case SYS_futex: return arguments[3] != 0;
    case SYS_pselect6: return arguments[4] != 0;
#ifdef SYS_poll  // arm64 has only the newer calls
    case SYS_poll: return static_cast<int>(arguments[2]) >= 0;
    case SYS_select: return arguments[4] != 0;
    case SYS_epoll_wait:
#endif
    case SYS_epoll_pwait: return static_cast<int>(arguments[3]) >= 0;
    default: return false;
  }
}

std::chrono::milliseconds cpu_time(const fs::path& task) {
  constexpr int kFieldAfterName = 3;
  constexpr int kUserTimeField = 14;
  std::string line;
  std::getline(std::ifstream(task / "stat"), line);
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  std::string skipped;
  for (int field = kFieldAfterName; field < kUserTimeField; ++field) fields >> skipped;
  long user_ticks = 0;
  long system_ticks = 0;
  fields >> user_ticks >> system_ticks;
  return std::chrono::milliseconds((user_ticks + system_ticks) * 1000 / sysconf(_SC_CLK_TCK));
}

ThreadState state_of(const std::string& id) {
  const fs::path task = fs::path(kTasks) / id;
  ThreadState state{.id = id, .cpu_time = cpu_time(task)};
  std::ifstream status(task / "status");
  for (std::string word; status >> word;) {
    if (word == "voluntary_ctxt_switches:") status >> state.times_slept;
    if (word == "State:" && status >> word && word == "S") state.activity = Activity::waits;
  }
  if (has_time_out(task)) state.activity = Activity::waits_with_time_out;
  return state;
}

}  // namespace

ThreadIds live_thread_ids() {
  ThreadIds ids;
  for (const auto& task : fs::directory_iterator(kTasks)) {
    if (workerpool::given::is_live(task.path())) ids.insert(task.path().filename());
  }
  return ids;
}

ThreadStates states_of_threads_except(const ThreadIds& known) {
  ThreadStates states;
  for (const std::string& id : live_thread_ids()) {
    if (!known.contains(id)) states.push_back(state_of(id));
  }
  return states;
}

}  // namespace support
