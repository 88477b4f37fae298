// Keys without Enter, and signals as events, so that every way out passes the destructors.
#pragma once

#include <termios.h>

#include <csignal>

#include "tools/shared/student_state.hpp"

namespace tools {

class Terminal {
 public:
  struct Event {
    std::string keys;
    int ended_by = 0;  // a signal
  };

  Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  // Returns early for a key, a signal, or the end of a child process.
  Event wait(std::chrono::milliseconds patience);

 private:
  void take_keys() const;
  void restore() const;
  Event read_signal() const;
  Event read_keys();

  const Descriptor signals_;
  std::optional<termios> original_;  // if the input is a terminal
  bool has_input_ = true;
};

}  // namespace tools
