// An exception's reference count lives in libstdc++, which TSan does not see. Reading an exception
// in one thread and dropping its last reference in another would look like a race, so the ordering
// that the count gives is spelled out here. Programs on free threads link this file alone.
#include <atomic>
#include <exception>

#include "explorer/engine/tsan.hpp"
#include "explorer/stand_ins/stand_in.hpp"

namespace explorer {
namespace {

// On free threads, keeps the annotations and the real decrement together.
class ReleaseLock {
 public:
  ReleaseLock() {
    if (current != nullptr || depth++ > 0) return;
    while (held.test_and_set(std::memory_order_acquire)) sched_yield();
  }
  ReleaseLock(const ReleaseLock&) = delete;
  ReleaseLock& operator=(const ReleaseLock&) = delete;
  ~ReleaseLock() {
    if (current == nullptr && --depth == 0) held.clear(std::memory_order_release);
  }

 private:
  static inline constinit std::atomic_flag held;
  static inline constinit thread_local int depth = 0;  // an exception may own another
};

}  // namespace

// std::exception_ptr::_M_release(); the pointer's one member is the exception's address.
STAND_IN(void, _ZNSt15__exception_ptr13exception_ptr10_M_releaseEv, void** exception) {
  const ReleaseLock lock;
  if (*exception != nullptr) {
    happens_before(*exception);
    happens_after(*exception);
  }
  __real__ZNSt15__exception_ptr13exception_ptr10_M_releaseEv(exception);
}

STAND_IN(void, __cxa_end_catch) {
  // Outlives the handler's own reference, so that the last one is dropped above.
  const std::exception_ptr keeper = std::current_exception();
  __real___cxa_end_catch();
}

}  // namespace explorer
