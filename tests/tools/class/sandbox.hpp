// A runner for code that nobody has read.
#pragma once

#include <chrono>

#include "grader/files.hpp"
#include "tools/class/warden.hpp"

namespace tools {

enum class Isolation : std::uint8_t {
  bubblewrap,   // the warden's limits, and a file system of the toolchain and the given files
  limits_only,  // files are guarded by their permissions alone
};

class Sandbox final : public grader::Runner {
 public:
  using Clock = std::chrono::steady_clock;

  // Throws an Error that says how to proceed, unless a command can be run so. At the deadline a
  // student's commands are killed, and no more start.
  explicit Sandbox(Isolation isolation, Clock::time_point deadline = Clock::time_point::max());

  // Throws an Error if the sandbox itself fails, which must not pass for a wrong submission.
  grader::Completed run(const grader::Command& command) override;

  bool is_past_deadline() const { return Clock::now() >= deadline_; }

 private:
  void show(const grader::fs::path& file);
  void show_built_files(const grader::Command& command);
  grader::Strings bubblewrap_arguments(const grader::Command& command,
                                       const std::vector<grader::fs::path>& writable) const;
  Limits limits_for(const grader::Command& command, uid_t user) const;

  Isolation isolation_;
  Clock::time_point deadline_;
  grader::fs::path course_ = grader::fs::current_path();
  grader::Scratch own_;                      // holds the warden and the view
  grader::fs::path view_ = own_ / "course";  // all of the course that a command sees
  std::mutex view_mutex_;
};

}  // namespace tools
