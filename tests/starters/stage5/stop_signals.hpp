// Stage 5: SIGINT and SIGTERM as two stop tokens.
//
// Lesson: lessons/stage5/README.md
// Check:  make check-stage5 ONLY=stop_signals
//
// The rules. G1-G3 and G5 in lessons/rules.md apply as well. Signals belong to the whole process,
// so in place of G6 you may rely on this: one object exists at a time; it is made while the program
// has no other thread; and the same thread destroys it, after those started meanwhile have ended.
// Below, "a signal" is a SIGINT or a SIGTERM that is sent to the process with `kill` or `sigqueue`,
// from outside or by the rest of the program.
//
// T1  From the constructor's return until destruction begins, no signal ends the process. The first
//     one stops `first()`, the second then stops `second()`, and later ones do nothing. The two
//     kinds count alike, and nothing else stops either token. Any thread may ask for the tokens.
//     Another signal, which the program handles, may interrupt your thread's wait (`EINTR`); that
//     changes nothing.
// T2  When the constructor returns, both signals are blocked in the calling thread, so that threads
//     started later inherit that and are never interrupted. Before the constructor starts a thread
//     of its own, both are blocked or have a handler. Other signals are left as they were.
// T3  The tokens' stop callbacks run on an ordinary thread, never inside a signal handler, and may
//     ask for the tokens. You need no handler. If you have one, it calls only async-signal-safe
//     functions: it does not lock, notify, allocate or print. Your thread waits with no time-out.
// T4  The destructor needs no signal from outside. It joins your thread, stops neither token, and
//     leaves the calling thread's mask and both signals' actions as the constructor found them,
//     with no signal of its own making still to come. So does a constructor that throws. Another
//     object may be made afterwards, and counts from zero.
//
// Left open: how you wait (sigwait, signalfd, or a handler that wakes your thread); whether two
// signals of one kind count as one, when the second is sent before the first has been taken;
// whether a slow callback of `first()` delays `second()`; a signal that was ignored or pending
// before construction; and whether one that comes just before or during destruction is counted,
// dropped, or has its old effect.
#pragma once

#include <pthread.h>
#include <signal.h>

#include <atomic>
#include <stop_token>
#include <thread>

#include "todo.hpp"

namespace workerpool {

class StopSignals {
 public:
  StopSignals() {
    // TODO (step 5): Keep both signals away from the program's threads, and wait for them.
    // TODO (step 6): If your thread cannot start, leave everything as it was.
    todo("StopSignals::StopSignals");
  }

  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;

  ~StopSignals() {
    // TODO (step 5): Wake your thread and join it. No stop token can end a wait for a signal.
    // TODO (step 6): Put back what you changed.
  }

  std::stop_token first() const {
    // TODO (step 5): The token that the first signal stops.
    todo("StopSignals::first");
  }

  std::stop_token second() const {
    // TODO (step 5): The token that the second signal stops.
    todo("StopSignals::second");
  }

 private:
  // Your members and helpers go here.
};

}  // namespace workerpool
