#include "tools/class/sandbox.hpp"

#include <unistd.h>

#include "grader/build/fair_play.hpp"
#include "grader/text.hpp"

namespace tools {

using namespace grader;

namespace {

constexpr unsigned kMostCpuSeconds = 60;
constexpr unsigned kMostWallSeconds = 600;

constexpr std::array kToolchain = {
    "/usr/bin",       "/usr/lib",          "/usr/lib64",         "/usr/libexec", "/usr/include",
    "/usr/local/bin", "/usr/local/lib",    "/usr/local/include", "/bin",         "/lib",
    "/lib64",         "/etc/alternatives", "/etc/ld.so.cache"};

constexpr std::string_view kHowToProceed = R"(
To proceed, do one of these:
  - install bubblewrap, if it is missing
  - on Ubuntu 24.04 or later: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
  - in a container: start it with --privileged, or grade on the host
  - on a throw-away machine that holds nothing secret, add SANDBOX=0; the students' code can then
    read solutions/ and each other's work (docs/untrusted-code.md))";

// Root's commands each get a user of their own, since the kernel counts threads by the user.
class Account {
 public:
  Account() {
    if (geteuid() != 0) return;
    const std::lock_guard lock(mutex_);
    user_ = kFirstUser + getpid() % 256;
    while (!taken_.insert(user_).second) ++user_;
  }
  Account(const Account&) = delete;
  Account& operator=(const Account&) = delete;
  ~Account() {
    for (const fs::path& path : lent_) hand_over(path, 0);
    const std::lock_guard lock(mutex_);
    taken_.erase(user_);
  }

  uid_t user() const { return user_; }

  void lend(const fs::path& path) {
    if (user_ == 0) return;
    lent_.push_back(path);
    hand_over(path, user_);
  }

 private:
  static constexpr uid_t kFirstUser = 60600;  // in a range that distributions leave unused

  static void hand_over(const fs::path& path, uid_t user) {
    std::error_code not_a_folder;
    for (const auto& entry : fs::directory_iterator(path, not_a_folder)) hand_over(entry, user);
    if (lchown(path.c_str(), user, user) == 0) open_to_all(path);
  }

  static void open_to_all(const fs::path& path) {
    using enum fs::perms;
    std::error_code gone;
    fs::permissions(path, owner_all | group_read | group_exec | others_read | others_exec, gone);
  }

  static inline std::mutex mutex_;
  static inline std::set<uid_t> taken_;
  uid_t user_ = 0;
  std::vector<fs::path> lent_;
};

bool is_in(const fs::path& folder, const std::string& path) {
  return path.starts_with(folder.string() + '/');
}

// The student's own program gets only the files that it is asked to write, made here; the
// toolchain gets the workspace.
std::vector<fs::path> writable_for(const Command& command) {
  if (!is_in(command.workspace, command.arguments.front())) return {command.workspace};
  std::vector<fs::path> files;
  for (const auto& [name, value] : command.environment) {
    if (!is_in(command.workspace, value)) continue;
    write_file(value, "");
    files.emplace_back(value);
  }
  return files;
}

void make_readable(const fs::path& path) {
  using enum fs::perms;
  fs::permissions(path, others_read | others_exec, fs::perm_options::add);
}

// Whatever the umask.
void make_folders(const fs::path& folder) {
  if (fs::exists(folder)) return;
  make_folders(folder.parent_path());
  fs::create_directory(folder);
  make_readable(folder);
}

}  // namespace

Sandbox::Sandbox(Isolation isolation, Clock::time_point deadline)
    : isolation_(isolation), deadline_(deadline) {
  // A copy, because another make may rebuild this program while a class is being graded.
  fs::copy_file("/proc/self/exe", own_ / "warden");
  for (const char* folder : {"lessons/given", "tests"}) {
    for (const fs::path& file : files_under(folder, "pp")) {
      if (isolation == Isolation::bubblewrap && is_given(file)) show(file);
    }
  }
  try {
    const Scratch workspace;
    const Completed probe = run({.arguments = {"true"}, .workspace = workspace.path()});
    if (!probe.ok()) throw Error("Status {}. {}", probe.status, probe.output);
  } catch (const Error& error) {
    throw Error("Nothing was graded, because students' code cannot be isolated here.\n{}{}",
                wrap(error.what(), 2), isolation == Isolation::bubblewrap ? kHowToProceed : "");
  }
}

Completed Sandbox::run(const Command& command) {
  if (command.workspace.empty()) return Runner::run(command);
  if (is_past_deadline()) return {kCommandKilled, ""};

  Account account;
  const std::vector<fs::path> writable = writable_for(command);
  for (const fs::path& path : writable) account.lend(path);

  // Nothing of the instructor's environment goes in.
  Strings arguments{"env", "-i", "PATH=/usr/local/bin:/usr/bin:/bin",
                    "TMPDIR=" + command.workspace.string()};
  for (const auto& [name, value] : command.environment) {
    arguments.push_back(fmt::format("{}={}", name, value));
  }
  if (isolation_ == Isolation::bubblewrap) {
    show_built_files(command);
    arguments = arguments + bubblewrap_arguments(command, writable);
  } else {
    arguments.push_back(own_ / "warden");
  }
  Completed completed = Runner::run(
      {arguments + warden_arguments(limits_for(command, account.user()), command.arguments)});

  if (completed.output.size() > kMostOutput) completed.status = kCommandKilled;
  if (completed.status == kCommandKilled) {
    // Whatever it wrote, it did not finish.
    for (const fs::path& path : writable) {
      if (fs::is_regular_file(path)) fs::remove(path);
    }
  } else if (completed.status >= kWardenFailed || completed.output.starts_with("bwrap: ")) {
    throw Error("The sandbox failed with status {}. {}", completed.status,
                trim(completed.output).substr(0, 300));
  }
  return completed;
}

Limits Sandbox::limits_for(const Command& command, uid_t user) const {
  const auto left = std::chrono::ceil<std::chrono::seconds>(deadline_ - Clock::now()).count();
  return {.cpu_seconds = kMostCpuSeconds,
          .wall_seconds = static_cast<unsigned>(std::clamp<long>(left, 1, kMostWallSeconds)),
          .address_space = command.address_space,
          .user = user};
}

void Sandbox::show(const fs::path& file) {
  if (fs::exists(view_ / file)) return;
  make_folders((view_ / file).parent_path());
  fs::copy_file(file, view_ / file);
  make_readable(view_ / file);
}

// The precompiled header, the tests' objects and the list of stand-ins: those that it names.
void Sandbox::show_built_files(const Command& command) {
  const std::lock_guard lock(view_mutex_);
  for (const std::string& argument : command.arguments) {
    const fs::path file = argument.starts_with("-Wl,@") ? argument.substr(5) : argument;
    if (is_in("build", file) && file.parent_path().filename() == "objects") show(file);
  }
  make_folders(view_ / "build/scratch");
}

Strings Sandbox::bubblewrap_arguments(const Command& command,
                                      const std::vector<fs::path>& writable) const {
  const std::optional<fs::path> program = find_program({"bwrap"});
  if (!program) throw Error("bubblewrap is not installed.");
  Strings arguments{*program,        "--unshare-net", "--unshare-pid",     "--unshare-ipc",
                    "--unshare-uts", "--new-session", "--die-with-parent", "--as-pid-1"};
  const auto add = [&](const Strings& more) { arguments = std::move(arguments) + more; };
  if (geteuid() == 0) {
    // What the warden needs to start a command as another user, and to watch it.
    add({"--cap-drop", "ALL"});
    for (const char* right :
         {"CAP_SETUID", "CAP_SETGID", "CAP_KILL", "CAP_SYS_PTRACE", "CAP_DAC_READ_SEARCH"}) {
      add({"--cap-add", right});
    }
  }
  // Made by name, a folder is open to all; made on the way to a mount, only to its owner.
  const auto add_folders_to = [&](const fs::path& path) {
    fs::path folder;
    for (const fs::path& name : path.parent_path()) add({"--dir", folder /= name});
  };
  add({"--dir", "/usr", "--dir", "/usr/local", "--dir", "/etc"});
  for (const char* path : kToolchain) add({"--ro-bind-try", path, path});
  add({"--proc", "/proc", "--dev", "/dev", "--ro-bind", course_ / (own_ / "warden"), "/warden"});
  // At its usual path, which the precompiled header holds.
  add_folders_to(course_);
  add({"--ro-bind", course_ / view_, course_, "--tmpfs", course_ / "build/scratch"});
  add({"--ro-bind", course_ / command.workspace, course_ / command.workspace});
  for (const fs::path& path : writable) add({"--bind", course_ / path, course_ / path});
  for (const fs::path& in_memory : {course_ / "build/scratch", fs::path("/dev"), fs::path("/")}) {
    add({"--remount-ro", in_memory});
  }
  add({"--chdir", course_, "/warden"});
  return arguments;
}

}  // namespace tools
