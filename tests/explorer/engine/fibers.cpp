// Fibers are kept from one schedule to the next, because TSan takes long to make one.
#include <cxxabi.h>
#include <sys/mman.h>

#include <array>
#include <boost/context/fiber.hpp>
#include <cerrno>

#include "explorer/engine/backend.hpp"
#include "explorer/engine/lifecycle.hpp"
#include "explorer/engine/schedule.hpp"
#include "explorer/engine/tsan.hpp"
#include "explorer/explorer.hpp"

namespace explorer {
namespace {

// Boost's own allocators use std::call_once, which here works only with emulated thread_locals.
struct GuardedStack {
  static constexpr std::size_t kGuard = std::size_t{64} << 10;

  static boost::context::stack_context allocate() {
    // A small stack overflows before the copy that TSan keeps of it does.
    const std::size_t size = std::size_t{setup.subject == Subject::test ? 1U : 8U} << 20;
    const Unobserved not_a_write;
    void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED) fail(Fault::unsupported, "There is no memory for another thread.");
    mprotect(memory, kGuard, PROT_NONE);
    boost::context::stack_context stack;
    stack.size = size;
    stack.sp = static_cast<char*>(memory) + size;
    return stack;
  }

  static void deallocate(boost::context::stack_context& stack) {
    munmap(static_cast<char*>(stack.sp) - stack.size, stack.size);
  }
};

// The Itanium C++ ABI's per-thread record of the exceptions in flight.
struct ExceptionState {
  void* caught = nullptr;
  unsigned uncaught = 0;
};

ExceptionState& exception_state() {
  return *reinterpret_cast<ExceptionState*>(abi::__cxa_get_globals());
}

struct Fiber {
  boost::context::fiber suspended;
  void* tsan_fiber = nullptr;
};

class Fibers final : public Backend {
 public:
  void create(Thread& thread) override {
    Fiber& fiber = fibers_[thread.index];
    if (fiber.tsan_fiber != nullptr) return;
    fiber.tsan_fiber = __tsan_create_fiber(0);
    fiber.suspended = boost::context::fiber(
        std::allocator_arg, GuardedStack(),
        [this, &thread](boost::context::fiber&& previous) -> boost::context::fiber {
          leaving_->suspended = std::move(previous);
          carry(thread);
        });
  }

  void run(Thread& first) override {
    if (host_.tsan_fiber == nullptr) {
      host_.tsan_fiber = __tsan_get_current_fiber();
      AnnotateBenignRaceSized(__FILE__, __LINE__, &errno, sizeof errno, "each fiber has its own");
    }
    jump(host_, &first);
  }

  void switch_threads(Thread& from, Thread& to) override { jump(fibers_[from.index], &to); }
  void reap(Thread& /*joined*/) override {}

 private:
  [[noreturn]] void carry(Thread& thread) {
    name_for_tsan(thread);
    while (true) {
      exception_state() = {};
      errno = 0;
      jump(fibers_[thread.index], live(thread));
    }
  }

  void jump(Fiber& from, Thread* next) {
    Fiber& to = next != nullptr ? fibers_[next->index] : host_;
    const ExceptionState exceptions = exception_state();
    const int error = errno;
    current = next;
    leaving_ = &from;
    // A switch that synchronised would order everything and hide every race.
    __tsan_switch_to_fiber(to.tsan_fiber, __tsan_switch_to_fiber_no_sync);
    boost::context::fiber previous = std::move(to.suspended).resume();
    leaving_->suspended = std::move(previous);
    exception_state() = exceptions;
    errno = error;
  }

  std::array<Fiber, kMaxThreads> fibers_;
  Fiber host_;
  Fiber* leaving_ = nullptr;
};

// Never destroyed: that would unwind fibers which are in the middle of the program.
[[clang::no_destroy]] Fibers instance;

}  // namespace

Backend& fibers() { return instance; }

}  // namespace explorer
