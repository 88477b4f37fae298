// A process that a test talks to while it runs. What it prints is the handshake.
#pragma once

#include <sys/types.h>

#include "tools/selftest/fixture.hpp"

namespace selftest {

// Throws an Error if nothing comes for minutes. That bounds a failure, and orders nothing.
void await_input(int descriptor, std::string_view what);

class LiveProcess {
 public:
  // In a process group of its own, as a shell would start it. Both output streams are captured.
  explicit LiveProcess(Strings arguments);
  LiveProcess(const LiveProcess&) = delete;
  LiveProcess& operator=(const LiveProcess&) = delete;
  ~LiveProcess();

  // Reads on to the next line that holds `part`, and returns that line.
  std::string await_line(std::string_view part);
  void send(int signal) const;
  // As a terminal does it: to every process of the group.
  void press_ctrl_c() const;
  // Reads to the end. The output includes the lines that were awaited.
  Completed finish();

 private:
  bool read_more();

  pid_t id_ = 0;
  int pipe_ = -1;
  std::string output_;
  std::size_t next_line_ = 0;
};

// `make TARGET`, on the solutions, whatever the variables of `make test` were.
Strings through_make(const std::string& target, const Strings& variables);

// The same without make, so that the process id and the exit status are the program's own.
Strings without_make(const std::string& target, const Strings& variables);

}  // namespace selftest
