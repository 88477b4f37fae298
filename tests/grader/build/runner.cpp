#include "grader/build/runner.hpp"

#include <fcntl.h>
#include <semaphore.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "grader/parallel.hpp"

namespace grader {
namespace {

constexpr int kCannotRun = 127;

class Core {
 public:
  Core() {
    while (sem_wait(&free_cores()) != 0) continue;
  }
  Core(const Core&) = delete;
  Core& operator=(const Core&) = delete;
  ~Core() { sem_post(&free_cores()); }

 private:
  static sem_t& free_cores() {
    static sem_t semaphore;
    [[maybe_unused]] static const int made =
        sem_init(&semaphore, 0, static_cast<unsigned>(usable_cores()));
    return semaphore;
  }
};

// Settings of the user's that would change a verdict stay out.
Strings environment_for(const Command& command) {
  Strings variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string text = *variable;
    const std::string name = text.substr(0, text.find('='));
    const bool steers = name == "TSAN_OPTIONS" || name.starts_with("GTEST_") ||
                        name.starts_with("EXPLORER_") || name == "DEBUGINFOD_URLS";
    if (!steers && !command.environment.contains(name)) variables.push_back(text);
  }
  for (const auto& [name, value] : command.environment) variables.push_back(name + "=" + value);
  return variables;
}

std::vector<char*> pointers_to(const Strings& strings) {
  std::vector<char*> pointers;
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

void set_limit(int resource, rlim_t most) {
  const rlimit limit{most, most};
  if (most > 0) setrlimit(resource, &limit);
}

[[noreturn]] void become(const Command& command, char** arguments, char** environment, int output) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Older TSan runtimes die in a widely randomised address space. A container may refuse this.
  personality(personality(0xffffffff) | ADDR_NO_RANDOMIZE);
  if (!command.shares_terminal) {
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
  }
  set_limit(RLIMIT_CPU, command.cpu_seconds);
  set_limit(RLIMIT_AS, command.address_space);
  alarm(command.wall_seconds);
  execvpe(arguments[0], arguments, environment);
  _exit(kCannotRun);
}

std::string read_until_closed(int pipe, pid_t writer) {
  std::string output;
  std::array<char, 1 << 14> buffer{};
  while (const ssize_t size = read(pipe, buffer.data(), buffer.size())) {
    if (size < 0 && errno == EINTR) continue;
    if (size < 0 || output.size() > kMostOutput) {
      kill(writer, SIGKILL);
      break;
    }
    output.append(buffer.data(), static_cast<std::size_t>(size));
  }
  return output;
}

}  // namespace

Completed Runner::run(const Command& command) {
  const Strings environment = environment_for(command);
  std::vector<char*> argument_pointers = pointers_to(command.arguments);
  std::vector<char*> environment_pointers = pointers_to(environment);
  const Core core;
  std::fflush(nullptr);

  std::array<int, 2> output{};
  const pid_t child = pipe2(output.data(), O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) throw Error("Cannot start {}: {}.", command.arguments[0], std::strerror(errno));
  if (child == 0) become(command, argument_pointers.data(), environment_pointers.data(), output[1]);
  close(output[1]);

  Completed completed{.status = 0, .output = read_until_closed(output[0], child)};
  close(output[0]);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  completed.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return completed;
}

std::optional<fs::path> find_program(const Strings& names) {
  const char* search_path = std::getenv("PATH");
  for (const std::string& name : names) {
    std::istringstream folders(search_path != nullptr ? search_path : "/usr/bin");
    for (std::string folder; std::getline(folders, folder, ':');) {
      const fs::path candidate = name.find('/') != std::string::npos ? name : folder + "/" + name;
      if (access(candidate.c_str(), X_OK) == 0) return candidate;
    }
  }
  return std::nullopt;
}

}  // namespace grader
