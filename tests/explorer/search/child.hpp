// Schedules run in a child process: one that fails cannot be unwound, only left behind.
#pragma once

#include <functional>

#include "explorer/engine/schedule.hpp"

namespace explorer {

class ChildRunner {
 public:
  explicit ChildRunner(Subject subject);
  ChildRunner(const ChildRunner&) = delete;
  ChildRunner& operator=(const ChildRunner&) = delete;
  ~ChildRunner();

  // Runs `work` in a new child. However that ends, the board's outcome says so.
  Fault run(const std::function<void()>& work);

  // In the child: forgets what earlier schedules printed.
  static void rewind_output();

  Board& board() { return *board_; }

 private:
  [[noreturn]] void become_child(const std::function<void()>& work);
  void explain_sudden_end(int status);
  void keep_end_of_output();

  Subject subject_;
  Board* board_;
  int output_;
};

}  // namespace explorer
