#include "explorer/engine/races.hpp"

#include <array>

#include "explorer/engine/scheduler.hpp"
#include "explorer/engine/trace.hpp"
#include "explorer/engine/tsan.hpp"

namespace explorer {
namespace {

constexpr std::size_t kReportDepth = 30;

template <class T, std::size_t Capacity>
bool is_among_first(std::size_t count, const List<T, Capacity>& list, T value) {
  for (const T element : list.view().first(count)) {
    if (element == value) return true;
  }
  return false;
}

template <class T, std::size_t Capacity>
void learn(List<T, Capacity>& list, T value) {
  if (!list.full() && !is_among_first(list.size(), list, value)) list.grow() = value;
}

bool starts_with(const char* text, const char* prefix) {
  while (*prefix != '\0' && *text == *prefix) ++text, ++prefix;
  return *prefix == '\0';
}

class Report {
 public:
  explicit Report(void* report) : report_(report) {
    int ignored = 0;
    void* sleep_trace = nullptr;
    __tsan_get_report_data(report_, &description_, &ignored, &ignored, &accesses_, &ignored,
                           &ignored, &threads_, &ignored, &sleep_trace, 1);
  }

  bool is_race() const { return starts_with(description_, "data-race"); }
  int accesses() const { return accesses_; }

  // Returns the address accessed.
  std::uintptr_t read_access(int index, Access& access) const {
    int thread = 0;
    int writes = 0;
    int ignored = 0;
    void* address = nullptr;
    std::array<void*, kReportDepth> frames;
    for (void* volatile& frame : frames) frame = nullptr;
    __tsan_get_report_mop(report_, index, &thread, &address, &ignored, &writes, &ignored,
                          frames.data(), frames.size());
    access.thread = index_of(thread);
    access.writes = writes != 0;
    access.stack.clear();
    for (const void* frame : frames) {
      if (const CodeAddress code = to_code_address(frame); code != 0) access.stack.grow() = code;
    }
    return reinterpret_cast<std::uintptr_t>(address);
  }

 private:
  ThreadIndex index_of(int tsan_thread) const {
    for (int i = 0; i < threads_; ++i) {
      int thread = 0;
      int ignored = 0;
      std::size_t os_id = 0;
      const char* name = nullptr;
      void* frame = nullptr;
      __tsan_get_report_thread(report_, i, &thread, &os_id, &ignored, &name, &ignored, &frame, 1);
      if (thread != tsan_thread || name == nullptr) continue;
      int index = 0;
      for (; *name >= '0' && *name <= '9'; ++name) index = index * 10 + (*name - '0');
      return static_cast<ThreadIndex>(index);
    }
    return kNoThread;
  }

  void* report_;
  const char* description_ = "";
  int accesses_ = 0;
  int threads_ = 0;
};

void learn_from(const Report& report) {
  RacySites& sites = board->story.racy_sites;
  for (int i = 0; i < report.accesses(); ++i) {
    Access access;
    learn(sites.variables, report.read_access(i, access));
    if (access.stack.size() > 0) learn(sites.code, access.stack.view().front());
  }
}

[[noreturn]] void fail_on(const Report& report) {
  for (int i = report.accesses() - 1; i >= 0; --i) {
    report.read_access(i, board->story.trace.accesses.grow());
  }
  if (!report.is_race()) {
    end_with(Fault::use_after_destroy, "Memory is used after it was freed.", "");
  }
  if (fence_seen) {
    end_with(Fault::unsupported,
             "ThreadSanitizer cannot judge memory that a fence orders. Put the order on the "
             "atomic operations themselves (release and acquire), or use a mutex.",
             "");
  }
  end_with(Fault::data_race,
           "Two threads use the same memory, one of them writes, and nothing orders them.", "");
}

}  // namespace

void switch_if_racy(Op op, const void* address, const void* caller) {
  RacySites& sites = board->story.racy_sites;
  const CodeAddress code = to_code_address(caller);
  // Only the sites known when the plan was made, or the plan would not replay.
  if (is_among_first(board->story.plan.racy_sites, sites.code, code)) {
    current->site = caller;
    step(op, address);
  } else if (is_among_first(sites.variables.size(), sites.variables,
                            reinterpret_cast<std::uintptr_t>(address))) {
    // TSan reports one pair of accesses a variable; the others race as well.
    learn(sites.code, code);
  }
}

}  // namespace explorer

extern "C" void __tsan_on_report(void* raw_report) {
  if (explorer::board == nullptr) return;
  const explorer::Report report(raw_report);
  if (explorer::setup.races_fail || !report.is_race()) explorer::fail_on(report);
  explorer::learn_from(report);
}

// Symbols are looked up later, for the one failure that is shown. Deadlocks, leaks and signals are
// the explorer's own business, and I/O must not pass for synchronisation.
extern "C" const char* __tsan_default_options() {
  return "symbolize=0 atexit_sleep_ms=0 detect_deadlocks=0 report_thread_leaks=0 "
         "report_signal_unsafe=0 report_mutex_bugs=0 report_destroy_locked=0 io_sync=0 "
         "handle_segv=0 handle_sigbus=0 handle_sigfpe=0 die_after_fork=0 "
         "allocator_may_return_null=1";
}
