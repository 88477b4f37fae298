// Work in a process group of its own, so that it can be ended at once, compilers and all.
#pragma once

#include <sys/types.h>

#include "tools/shared/student_state.hpp"

namespace tools {

class Job {
 public:
  // How the work names, by its place on the path, the task that it has put on the screen.
  using Announce = std::function<void(std::size_t)>;

  // The calling process must have one thread only.
  explicit Job(const std::function<void(const Announce&)>& work);
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  bool has_ended() const;
  // The latest since the last call.
  std::optional<std::size_t> announced() const;

 private:
  std::optional<Descriptor> announcements_;
  pid_t process_ = 0;
};

}  // namespace tools
