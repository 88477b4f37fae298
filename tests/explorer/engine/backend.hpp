// What carries a controlled thread: a fiber (fast) or a kernel thread (what gdb and /proc see).
// The same plan gives the same steps on both.
#pragma once

#include "explorer/engine/thread.hpp"

namespace explorer {

class Backend {
 public:
  // Prepares `thread` to call live() when it is first switched to.
  virtual void create(Thread& thread) = 0;
  // From outside the schedule: runs `first`, and returns when every thread has finished.
  virtual void run(Thread& first) = 0;
  virtual void switch_threads(Thread& from, Thread& to) = 0;
  virtual void reap(Thread& joined) = 0;

 protected:
  ~Backend() = default;
};

Backend& fibers();
Backend& real_threads();
Backend& backend();

// Gives TSan's reports the thread's index as its name.
void name_for_tsan(const Thread& thread);

}  // namespace explorer
