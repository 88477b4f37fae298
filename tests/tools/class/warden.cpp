#include "tools/class/warden.hpp"

#include <grp.h>
#include <seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "grader/text.hpp"

namespace tools {

using namespace grader;

namespace {

// Above the explorer's own limit for a test, and below Gradescope's for a container.
constexpr std::size_t kMostMemory = std::size_t{640} << 20;
constexpr std::size_t kMostProcesses = 16;
constexpr rlim_t kMostThreads = 640;
constexpr rlim_t kLargestFile = rlim_t{32} << 20;
constexpr rlim_t kMostOpenFiles = 128;
constexpr timespec kBetweenLooks{.tv_sec = 0, .tv_nsec = 50'000'000};

// The network; leaving the process group; other processes; memory that no process is charged for.
constexpr std::array kRefusedCalls = {
    "socket", "io_uring_setup",    "setsid", "setpgid", "ptrace",  "process_vm_readv",
    "shmget", "process_vm_writev", "msgget", "semget",  "mq_open", "add_key",
    "keyctl", "unshare",           "setns",  "mount",   "bpf",     "pidfd_getfd"};

void require(bool succeeded, const char* deed) {
  if (succeeded) return;
  fmt::print(stderr, "Cannot {}: {}.\n", deed, std::strerror(errno));
  _exit(kWardenFailed);
}

void limit(int resource, rlim_t most) {
  rlimit allowed{};
  getrlimit(resource, &allowed);
  allowed.rlim_cur = allowed.rlim_max = std::min(most, allowed.rlim_max);
  require(setrlimit(resource, &allowed) == 0, "set a limit");
}

void refuse_system_calls() {
  auto* const filter = seccomp_init(SCMP_ACT_ALLOW);
  for (const char* name : kRefusedCalls) {
    const int call = seccomp_syscall_resolve_name(name);
    if (call != __NR_SCMP_ERROR) seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), call, 0);
  }
  require(seccomp_load(filter) == 0, "filter system calls");
}

[[noreturn]] void become(const Limits& limits, Strings command, bool in_namespace) {
  setpgid(0, 0);
  umask(S_IWGRP | S_IWOTH);
  if (limits.user != 0) {
    require(setgroups(0, nullptr) == 0 && setgid(limits.user) == 0 && setuid(limits.user) == 0,
            "become an unprivileged user");
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Otherwise the user's other programs would count too.
  if (limits.user != 0 || in_namespace) limit(RLIMIT_NPROC, kMostThreads);
  if (limits.address_space != 0) limit(RLIMIT_AS, limits.address_space);
  limit(RLIMIT_FSIZE, kLargestFile);
  limit(RLIMIT_NOFILE, kMostOpenFiles);
  limit(RLIMIT_CORE, 0);
  refuse_system_calls();
  std::vector<char*> arguments;
  for (std::string& argument : command) arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  execvp(arguments[0], arguments.data());
  require(false, ("run " + command[0]).c_str());
  std::abort();
}

// Files in memory belong to no process's resident set.
std::size_t bytes_in_memory_files(const fs::path& process) {
  std::size_t bytes = 0;
  std::error_code gone;
  for (fs::directory_iterator file(process / "fd", gone), end; !gone && file != end;
       file.increment(gone)) {
    struct stat status {};
    if (stat(file->path().c_str(), &status) == 0 && status.st_nlink == 0) bytes += status.st_size;
  }
  return bytes;
}

bool exceeds_limits(pid_t group, const Limits& limits) {
  // Fields of /proc/PID/stat, counted from the one after the name.
  constexpr int kGroup = 2, kFirstTime = 11, kLastTime = 14, kResidentPages = 21;
  std::size_t processes = 0;
  std::size_t memory = 0;
  long ticks = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    const pid_t process = std::atoi(entry.path().filename().c_str());
    if (process == 0 || getpgid(process) != group) continue;
    std::ostringstream text;
    text << std::ifstream(entry.path() / "stat").rdbuf();
    std::istringstream fields(text.str().substr(text.str().rfind(')') + 1));
    std::string field;
    for (int i = 0; i <= kResidentPages && fields >> field; ++i) {
      if (i == kGroup) ++processes;
      if (i >= kFirstTime && i <= kLastTime) ticks += std::atol(field.c_str());
      if (i == kResidentPages) memory += std::atol(field.c_str()) * getpagesize();
    }
    memory += bytes_in_memory_files(entry.path());
  }
  return processes > kMostProcesses || memory > kMostMemory ||
         ticks > limits.cpu_seconds * sysconf(_SC_CLK_TCK);
}

int watch(pid_t child, const Limits& limits, const sigset_t& child_ended) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(limits.wall_seconds);
  do {
    sigtimedwait(&child_ended, nullptr, &kBetweenLooks);
    // Left unreaped, so that its number still names the group.
    siginfo_t ended{};
    waitid(P_PID, child, &ended, WEXITED | WNOHANG | WNOWAIT);
    if (ended.si_pid == 0) continue;
    const bool exited = ended.si_code == CLD_EXITED && ended.si_status <= kWardenFailed;
    return exited ? ended.si_status : kCommandKilled;
  } while (std::chrono::steady_clock::now() < end && !exceeds_limits(child, limits));
  return kCommandKilled;
}

}  // namespace

Strings warden_arguments(const Limits& limits, const Strings& command) {
  return Strings{std::string(kWardenCommand), std::to_string(limits.cpu_seconds),
                 std::to_string(limits.wall_seconds), std::to_string(limits.address_space),
                 std::to_string(limits.user)} +
         command;
}

int run_warden(const Strings& arguments) {
  const Limits limits{.cpu_seconds = static_cast<unsigned>(std::stoul(arguments.at(0))),
                      .wall_seconds = static_cast<unsigned>(std::stoul(arguments.at(1))),
                      .address_space = std::stoull(arguments.at(2)),
                      .user = static_cast<uid_t>(std::stoul(arguments.at(3)))};
  const bool in_namespace = getpid() == 1;
  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child_ended, nullptr);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // Or a command of the same user could rewrite this process through /proc.
  prctl(PR_SET_DUMPABLE, 0);

  const pid_t child = fork();
  require(child >= 0, "start a process");
  if (child == 0) {
    sigprocmask(SIG_UNBLOCK, &child_ended, nullptr);
    become(limits, {arguments.begin() + 4, arguments.end()}, in_namespace);
  }
  setpgid(child, child);
  const int status = watch(child, limits, child_ended);
  kill(-child, SIGKILL);
  while (wait(nullptr) > 0) continue;
  return status;
}

}  // namespace tools
