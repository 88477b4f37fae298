#include "grader/story/phrases.hpp"

#include "grader/text.hpp"

namespace grader {
namespace {

using explorer::Op;
using explorer::Wake;
using Role = Moment::Role;

// Judged by the name before any template arguments, which may mention anything.
bool calls(const Site& site, std::initializer_list<std::string_view> names) {
  const std::string_view callee =
      std::string_view(site.callee).substr(0, site.callee.find_first_of("<("));
  return std::any_of(names.begin(), names.end(), [&](auto name) { return contains(callee, name); });
}

bool is_atomic(const Site& site) { return site.callee.empty() || site.callee_is_atomic; }

Phrase acts(std::string action) { return {Role::acts, std::move(action)}; }

std::optional<Phrase> atomic_phrase(Op op, const Site& site) {
  if (calls(site, {"request_stop"})) {
    return op == Op::exchange ? std::optional(acts("requests a stop")) : std::nullopt;
  }
  if (!site.is_own) return std::nullopt;
  if (calls(site, {"stop_requested"})) return acts("checks the token");
  if (calls(site, {"count_down"}) && op != Op::load) return acts("counts down");
  if (!is_atomic(site)) return std::nullopt;
  return acts(op == Op::load    ? "reads an atomic"
              : op == Op::store ? "writes an atomic"
                                : "updates an atomic");
}

std::optional<Phrase> notify_phrase(Op op, const Site& site, const std::string& other) {
  const std::string effect = other.empty() ? "nobody waits" : "wakes " + other;
  if (calls(site, {"request_stop", "jthread"})) {
    if (other.empty()) return std::nullopt;
    return acts("the stop " + effect);
  }
  if (op == Op::release) return acts("releases a semaphore" + (other.empty() ? "" : ": " + effect));
  return acts((op == Op::notify_all ? "notifies all: " : "notifies one: ") + effect);
}

std::optional<Phrase> resume_phrase(const explorer::Step& step, const Site& site) {
  if (!site.is_own) return std::nullopt;
  if (step.wake == Wake::spuriously) return Phrase{Role::wakes, "wakes spuriously"};
  return Phrase{Role::wakes, step.wake == Wake::timed_out ? "wakes: its time is up" : "wakes"};
}

}  // namespace

bool locks_directly(const Site& site) {
  return site.is_own && (site.callee.empty() || calls(site, {"lock", "mutex"}));
}

std::optional<Phrase> phrase_for(const explorer::Step& step, const Site& site,
                                 const std::string& mutex, const std::string& other) {
  switch (step.op) {
    case Op::note: {
      const std::string text(step.note.view());
      return Phrase{text.starts_with("chooses ") ? Role::setting : Role::note, text};
    }
    case Op::exit: return Phrase{Role::ends, "ends"};
    case Op::settle:
      if (contains(site.callee, "Cast")) return std::nullopt;
      return Phrase{Role::waits, "lets the others run until they wait"};
    case Op::hold: return Phrase{Role::waits, "is held by the test"};
    case Op::sleep: return Phrase{Role::waits, site.is_own ? "sleeps" : "lets time pass"};
    case Op::throws:
      if (site.place.file.empty()) return std::nullopt;
      return acts("throws an exception");
    case Op::load:
    case Op::store:
    case Op::exchange:
    case Op::count:
    case Op::update: return atomic_phrase(step.op, site);
    case Op::notify_one:
    case Op::notify_all:
    case Op::unpark:
    case Op::release: return notify_phrase(step.op, site, other);
    case Op::resume: return resume_phrase(step, site);
    default: break;
  }
  if (!site.is_own) return std::nullopt;
  switch (step.op) {
    case Op::spawn: return acts("starts " + other);
    case Op::spawn_fails: return acts("fails to start a thread");
    case Op::join: return Phrase{Role::waits, "joins " + other};
    case Op::lock:
      return locks_directly(site) ? std::optional(acts("locks " + mutex)) : std::nullopt;
    case Op::unlock:
      return locks_directly(site) ? std::optional(acts("unlocks " + mutex)) : std::nullopt;
    case Op::try_lock: return acts("tries to acquire");
    case Op::wait:
    case Op::park: return Phrase{Role::waits, "starts to wait"};
    case Op::acquire:
      return Phrase{Role::waits, calls(site, {"semaphore", "sem_"}) || site.callee.empty()
                                     ? "acquires a semaphore"
                                     : "waits for a stop callback to finish"};
    case Op::once: return acts("enters call_once");
    case Op::barrier: return Phrase{Role::waits, "arrives at a barrier"};
    case Op::read: return acts("reads a variable that races");
    case Op::write: return acts("writes a variable that races");
    case Op::yield:
      return site.callee_is_atomic || calls(site, {"barrier", "latch"})
                 ? std::nullopt
                 : std::optional(acts("yields"));
    case Op::compute: return acts("keeps running");
    default: return std::nullopt;
  }
}

std::string waiting_phrase(Op op, const Site& site, const std::string& other) {
  switch (op) {
    case Op::lock:
    case Op::try_lock:
      return other.empty() ? "waits for a lock" : "waits for a mutex held by " + other;
    case Op::wait: return "waits on a condition variable";
    case Op::join: return "waits to join " + other;
    case Op::park:
      return calls(site, {"latch"})    ? "waits on a latch"
             : calls(site, {"future"}) ? "waits for a future"
                                       : "waits on an atomic";
    case Op::acquire:
      return calls(site, {"semaphore"}) || site.callee.empty() ? "waits on a semaphore"
                                                               : "waits for a stop callback";
    case Op::once: return "waits for another thread's call_once";
    case Op::barrier: return "waits at a barrier";
    case Op::sleep: return "sleeps";
    case Op::hold: return "is held by the test";
    default: return "waits for the other threads";
  }
}

}  // namespace grader
