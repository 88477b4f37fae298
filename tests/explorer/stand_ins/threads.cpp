#include <sched.h>

#include <cerrno>

#include "explorer/engine/backend.hpp"
#include "explorer/engine/lifecycle.hpp"
#include "explorer/engine/scheduler.hpp"
#include "explorer/engine/trace.hpp"
#include "explorer/engine/tsan.hpp"
#include "explorer/explorer.hpp"
#include "explorer/stand_ins/stand_in.hpp"

namespace explorer {

STAND_IN(int, pthread_create, pthread_t* id, const pthread_attr_t* attributes,
         void* (*routine)(void*), void* argument) {
  PASS_THROUGH(pthread_create, id, attributes, routine, argument);
  yield_before(Op::spawn, nullptr);
  Thread* thread = start_thread(routine, argument);
  if (thread == nullptr) {
    record(Op::spawn_fails, nullptr);
    return EAGAIN;
  }
  int detach_state = PTHREAD_CREATE_JOINABLE;
  if (attributes != nullptr) pthread_attr_getdetachstate(attributes, &detach_state);
  thread->detached = detach_state == PTHREAD_CREATE_DETACHED;
  *id = thread->id;
  record(Op::spawn, nullptr, thread->index);
  // The new thread may run before its creator has done anything more.
  yield_before(Op::start, nullptr);
  return 0;
}

STAND_IN(int, pthread_join, pthread_t id, void** result) {
  PASS_THROUGH(pthread_join, id, result);
  Thread* thread = find_thread(id);
  if (thread == nullptr) fail(Fault::crash, "It joins a thread that is joined already, or none.");
  if (thread == current) return EDEADLK;
  if (thread->detached) return EINVAL;
  if (thread->being_joined) fail(Fault::crash, "Two threads join the same thread.");
  thread->being_joined = true;
  yield_before(Op::join, thread);
  record(Op::join, thread, thread->index);
  while (thread->state != Thread::State::finished) block({.object = thread});
  backend().reap(*thread);
  happens_after(thread);
  thread->joined = true;
  if (result != nullptr) *result = thread->argument;
  return 0;
}

STAND_IN(int, pthread_tryjoin_np, pthread_t id, void** result) {
  PASS_THROUGH(pthread_tryjoin_np, id, result);
  step(Op::yield, nullptr);
  const Thread* thread = find_thread(id);
  if (thread != nullptr && thread->state != Thread::State::finished) return EBUSY;
  return __wrap_pthread_join(id, result);
}

STAND_IN(int, pthread_detach, pthread_t id) {
  PASS_THROUGH(pthread_detach, id);
  if (setup.subject == Subject::test) {
    fail(Fault::thread_leak, "A thread is detached, so nothing can ever join it.");
  }
  Thread* thread = find_thread(id);
  if (thread == nullptr) return ESRCH;
  thread->detached = true;
  return 0;
}

STAND_IN(void, pthread_exit, void* result) {
  PASS_THROUGH(pthread_exit, result);
  throw ThreadExit{result};
}

STAND_IN(pthread_t, pthread_self) {
  PASS_THROUGH(pthread_self);
  return current->id;
}

STAND_IN(pid_t, gettid) {
  PASS_THROUGH(gettid);
  return current->owner_mark();
}

STAND_IN(int, sched_yield) {
  PASS_THROUGH(sched_yield);
  step(Op::yield, nullptr);
  return 0;
}

// The system does not know our ids, and these settings change no possible outcome.

STAND_IN(int, pthread_setname_np, pthread_t id, const char* name) {
  PASS_THROUGH(pthread_setname_np, id, name);
  return 0;
}

STAND_IN(int, pthread_setaffinity_np, pthread_t id, std::size_t size, const cpu_set_t* cpus) {
  PASS_THROUGH(pthread_setaffinity_np, id, size, cpus);
  return 0;
}

STAND_IN(int, pthread_setschedparam, pthread_t id, int policy, const sched_param* parameters) {
  PASS_THROUGH(pthread_setschedparam, id, policy, parameters);
  return 0;
}

// std::thread::hardware_concurrency(): fixed, so that a verdict is the same on every machine.
STAND_IN(unsigned, _ZNSt6thread20hardware_concurrencyEv) {
  PASS_THROUGH(_ZNSt6thread20hardware_concurrencyEv);
  return 2;
}

}  // namespace explorer
