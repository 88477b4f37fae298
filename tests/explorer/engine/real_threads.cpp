// Kernel threads that pass a baton. It is a bare futex, which TSan does not take for ordering.
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>

#include <array>
#include <atomic>

#include "explorer/engine/backend.hpp"
#include "explorer/engine/lifecycle.hpp"
#include "explorer/explorer.hpp"
#include "measure.hpp"

extern "C" {
long __real_syscall(long number, ...);
int __real_pthread_create(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*);
int __real_pthread_join(pthread_t, void**);
}

namespace explorer {
namespace {

class Baton {
 public:
  void give() {
    held_.store(1);
    __real_syscall(SYS_futex, &held_, FUTEX_WAKE_PRIVATE, 1);
  }
  void take() {
    while (held_.exchange(0) == 0) {
      __real_syscall(SYS_futex, &held_, FUTEX_WAIT_PRIVATE, 0, nullptr);
    }
  }

 private:
  std::atomic<int> held_ = 0;
};

constinit Baton host_baton;
constinit std::array<Baton, kMaxThreads> batons;
std::array<pthread_t, kMaxThreads> handles;

void* carry(void* argument) {
  Thread& thread = *static_cast<Thread*>(argument);
  batons[thread.index].take();
  name_for_tsan(thread);
  current = &thread;
  const Thread* next = live(thread);
  current = nullptr;
  (next != nullptr ? batons[next->index] : host_baton).give();
  return nullptr;
}

// Only one thread runs at a time, and waking another core for it would cost far more than a step.
void stay_on_this_core() {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET(sched_getcpu(), &cores);
  sched_setaffinity(0, sizeof cores, &cores);
}

class RealThreads final : public Backend {
 public:
  void create(Thread& thread) override {
    if (current == nullptr) stay_on_this_core();
    if (__real_pthread_create(&handles[thread.index], nullptr, carry, &thread) != 0) {
      fail(Fault::unsupported, "The system would not start another thread.");
    }
  }

  void run(Thread& first) override {
    // Counted only now, since TSan starts a thread of its own beside the first.
    const int others = workerpool::live_threads() - 1;
    batons[first.index].give();
    host_baton.take();
    reap(first);
    if (workerpool::live_threads() > others) {
      fail(Fault::thread_leak, "The kernel still counts a thread that should have ended.");
    }
  }

  void switch_threads(Thread& from, Thread& to) override {
    batons[to.index].give();
    batons[from.index].take();
  }

  void reap(Thread& joined) override { __real_pthread_join(handles[joined.index], nullptr); }
};

constinit RealThreads instance;

}  // namespace

Backend& real_threads() { return instance; }

}  // namespace explorer
