// These tests run on free threads, and another process sends them real signals.
#include <csignal>
#include <memory>
#include <semaphore>
#include <thread>

#include "stage5/signal_probes.hpp"
#include "stage5/stop_signals_api.hpp"
#include "support/free_threads.hpp"
#include "support/testing.hpp"

using namespace signal_probes;
using namespace support;

namespace {

using Signals = std::unique_ptr<api::StopSignals>;

Signals construct() {
  now_testing("T2", "the constructor ran");
  guard_thread_starts(true);
  auto signals = std::make_unique<api::StopSignals>();
  guard_thread_starts(false);
  return signals;
}

void destroy(Signals& signals) {
  now_testing("T4", "the destructor ran");
  signals.reset();
  now_testing("T4", "the object was gone, and no signal was being sent");
}

void send(int number, SentBy call) {
  now_testing("T1", number == SIGINT ? "a SIGINT was being taken" : "a SIGTERM was being taken");
  receive_signal(number, call);
}

// Returns when the signal has had all its effect.
void deliver(int number, SentBy call = SentBy::kill) {
  send(number, call);
  wait_until_others_sleep();
}

void expect_signals_counted(const Signals& signals, int count) {
  const bool first = signals->first().stop_requested();
  const bool second = signals->second().stop_requested();
  require(!first || count >= 1, "T1", "`first()` has stopped without a signal.");
  require(first || count < 1, "T1", "A signal was sent, but `first()` has not stopped.");
  require(!second || count >= 2, "T1", "`second()` has stopped before a second signal.");
  require(second || count < 2, "T1", "A second signal was sent, but `second()` has not stopped.");
}

void block(int number) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, number);
  pthread_sigmask(SIG_BLOCK, &set, nullptr);
}

// With SIGUSR1 blocked here, only the object's own thread can take it.
void interrupt_its_thread() {
  block(SIGUSR1);
  wait_until_others_sleep();
  now_testing("T1", "the program's own handler took a SIGUSR1");
  receive_signal(SIGUSR1);
  wait_until_others_sleep();
}

// How the calling thread would take a signal.
struct Treatment {
  explicit Treatment(int number) : blocked(is_blocked(number)) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    handler = action.sa_handler;
    flags = action.sa_flags & (SA_SIGINFO | SA_RESTART | SA_RESETHAND | SA_NODEFER);
    holds_back_sighup = sigismember(&action.sa_mask, SIGHUP) == 1;
  }

  bool blocked;
  void (*handler)(int) = nullptr;
  int flags = 0;
  bool holds_back_sighup = false;  // while the handler runs
};

class Snapshot {
 public:
  Snapshot() {
    for (int number = 1; number <= SIGSYS; ++number) treatments_.emplace_back(number);
  }

  void expect_others_unchanged() const {
    for (int number = 1; number <= SIGSYS; ++number) {
      if (number == SIGINT || number == SIGTERM) continue;
      require(has_same_mask(number) && has_same_action(number), "T2",
              "The mask or the action of a signal other than the two has changed.");
    }
  }

  void expect_unchanged() const {
    for (int number = 1; number <= SIGSYS; ++number) {
      require(has_same_mask(number), "T4", "The mask is not as the constructor found it.");
      require(has_same_action(number), "T4", "An action is not as the constructor found it.");
    }
  }

 private:
  bool has_same_mask(int number) const {
    return is_blocked(number) == treatments_[number - 1].blocked;
  }
  bool has_same_action(int number) const {
    const Treatment now(number);
    const Treatment& then = treatments_[number - 1];
    return now.handler == then.handler &&
           (now.handler == SIG_DFL ||
            (now.flags == then.flags && now.holds_back_sighup == then.holds_back_sighup));
  }

  std::vector<Treatment> treatments_;
};

void expect_not_pending(int number) {
  sigset_t pending;
  sigpending(&pending);
  require(sigismember(&pending, number) == 0, "T4", "The destructor leaves a signal pending.");
}

// As a program might have it before the object is made.
void give_signals_a_history() {
  struct sigaction action {};
  action.sa_sigaction = [](int, siginfo_t*, void*) {
    require(false, "T4", "The program's old handler got a signal that it should not have.");
  };
  action.sa_flags = SA_SIGINFO;
  sigaddset(&action.sa_mask, SIGHUP);
  sigaction(SIGINT, &action, nullptr);
  block(SIGTERM);
  block(SIGHUP);
}

}  // namespace

// Step 5: signals as tokens

FREE_TEST(StopSignals, BlocksBothBeforeAnyThreadStarts) {
  block(SIGHUP);
  const Snapshot before;
  Signals signals = construct();
  std::thread([] {
    require(is_blocked(SIGINT), "T2", "A thread that starts later can be interrupted by SIGINT.");
    require(is_blocked(SIGTERM), "T2", "A thread that starts later can be interrupted by SIGTERM.");
  }).join();
  wait_until_others_sleep();
  before.expect_others_unchanged();
  now_testing("T2", "a SIGHUP came, which the program had blocked");
  receive_signal(SIGHUP);
  wait_until_others_sleep();
  destroy(signals);
}

FREE_TEST(StopSignals, EachSignalStopsTheNextToken) {
  for (const int first : {SIGINT, SIGTERM}) {
    for (const int second : {SIGTERM, SIGINT}) {
      Signals signals = construct();
      // Or else the signal comes the moment that the constructor has returned.
      if (first == second) wait_until_others_sleep();
      expect_signals_counted(signals, 0);
      deliver(first, second == SIGINT ? SentBy::sigqueue : SentBy::kill);
      expect_signals_counted(signals, 1);
      // Unordered with the second signal, so that TSan judges asking for a token meanwhile.
      std::thread asker([&] { signals->first(), signals->second(); });
      deliver(second, first == SIGTERM ? SentBy::sigqueue : SentBy::kill);
      asker.join();
      expect_signals_counted(signals, 2);
      destroy(signals);
    }
  }
}

FREE_TEST(StopSignals, TheProgramMaySignalItself) {
  for (const int number : {SIGTERM, SIGINT}) {
    Signals signals = construct();
    now_testing("T1", "the program sent itself a signal");
    sigqueue(getpid(), number, {});
    wait_until_others_sleep();
    expect_signals_counted(signals, 1);
    kill(getpid(), number);
    wait_until_others_sleep();
    expect_signals_counted(signals, 2);
    destroy(signals);
  }
}

FREE_TEST(StopSignals, SignalsInABurstAllCount) {
  Signals signals = construct();
  {
    std::binary_semaphore may_return(0);
    const std::stop_callback dawdles(signals->first(), [&] { may_return.acquire(); });
    deliver(SIGINT);
    deliver(SIGINT);
    may_return.release();
    wait_until_others_sleep();
    expect_signals_counted(signals, 2);
  }
  destroy(signals);
}

FREE_TEST(StopSignals, OtherSignalsChangeNothing) {
  hold_whoever_is_interrupted();
  release_interrupted();
  Signals signals = construct();
  for (int sent = 0; sent < 2; ++sent) {
    interrupt_its_thread();
    require(!(sent == 0 ? signals->first() : signals->second()).stop_requested(), "T1",
            "A wait that SIGUSR1 interrupted (EINTR) counts as a signal.");
    deliver(SIGINT);
    require((sent == 0 ? signals->first() : signals->second()).stop_requested(), "T1",
            "After SIGUSR1 has interrupted the wait (EINTR), a signal no longer counts.");
  }
  destroy(signals);
}

FREE_TEST(StopSignals, SignalsThatWaitTogetherBothCount) {
  hold_whoever_is_interrupted();
  Signals signals = construct();
  interrupt_its_thread();
  deliver(SIGTERM);
  deliver(SIGINT);
  release_interrupted();
  wait_until_others_sleep();
  expect_signals_counted(signals, 2);
  destroy(signals);
}

FREE_TEST(StopSignals, LaterSignalsDoNothing) {
  Signals signals = construct();
  for (int i = 0; i < 6; ++i) deliver(i % 3 == 0 ? SIGINT : SIGTERM);
  expect_signals_counted(signals, 2);
  destroy(signals);
}

FREE_TEST(StopSignals, NoWorkIsDoneInAHandler) {
  Signals signals = construct();
  {
    const auto callback = [&] {
      require(!is_in_handler(), "T3", "A stop callback runs inside a signal handler.");
      require(signals->first().stop_requested(), "T1", "`second()` stops before `first()`.");
      signals->second();
    };
    const std::stop_callback on_first(signals->first(), callback);
    const std::stop_callback on_second(signals->second(), callback);
    for (const int number : {SIGTERM, SIGINT, SIGTERM}) {
      wait_until_others_sleep();
      watch_handlers();
      deliver(number);
    }
    expect_signals_counted(signals, 2);
    now_testing("T3", "a stop callback asked for the tokens");
  }
  destroy(signals);
}

// Step 6: leave no trace

FREE_TEST(StopSignals, DestructionStopsNoToken) {
  for (int round = 0; round < 12; ++round) {
    Signals signals = construct();
    const std::stop_token first = signals->first();
    const std::stop_token second = signals->second();
    // With no signal, before and after the thread has begun to wait; and with one.
    if (round % 3 == 1) wait_until_others_sleep();
    const bool signalled = round % 3 == 2;
    if (signalled) deliver(SIGTERM);
    destroy(signals);
    require(first.stop_requested() == signalled && !second.stop_requested(), "T4",
            "The destructor has stopped a token.");
  }
}

FREE_TEST(StopSignals, PutsBackWhatItFound) {
  for (const bool has_history : {false, true}) {
    if (has_history) give_signals_a_history();
    const Snapshot before;
    for (const int count : {0, 1, 2, 3}) {
      Signals signals = construct();
      for (int i = 0; i < count; ++i) deliver(i == 1 ? SIGTERM : SIGINT);
      destroy(signals);
      before.expect_unchanged();
      expect_not_pending(SIGTERM);
    }
  }
}

// The object's thread is kept busy by `occupy` until the destructor waits for it.
static void destroy_while_busy(const std::function<void(const Signals&)>& occupy,
                               const std::function<void()>& release) {
  std::binary_semaphore is_made(0);
  std::binary_semaphore may_destroy(0);
  Signals signals;
  std::thread owner([&] {
    signals = std::make_unique<api::StopSignals>();
    block(SIGUSR1);
    is_made.release();
    may_destroy.acquire();
    signals.reset();
  });
  is_made.acquire();
  occupy(signals);
  now_testing("T4", "the destructor ran");
  may_destroy.release();
  wait_until_others_sleep();
  release();
  owner.join();
}

FREE_TEST(StopSignals, LeavesNoSignalOfItsOwn) {
  block(SIGINT), block(SIGTERM);
  std::binary_semaphore may_return(0);
  std::optional<std::stop_callback<std::function<void()>>> dawdles;
  const auto with_a_callback = [&](const Signals& signals) {
    dawdles.emplace(signals->first(), [&] { may_return.acquire(); });
    deliver(SIGTERM);
  };
  destroy_while_busy(with_a_callback, [&] { may_return.release(); });
  expect_not_pending(SIGINT), expect_not_pending(SIGTERM);

  // Now the thread finds a SIGINT from outside, ahead of the destructor's own signal.
  hold_whoever_is_interrupted();
  destroy_while_busy([](const Signals&) { interrupt_its_thread(), deliver(SIGINT); },
                     release_interrupted);
  expect_not_pending(SIGTERM);
}

FREE_TEST(StopSignals, AnotherObjectCountsFromZero) {
  for (const int count : {1, 2, 3, 0, 2}) {
    Signals signals = construct();
    wait_until_others_sleep();
    require(!signals->first().stop_requested(), "T4", "A new object counts an old signal.");
    for (int sent = 1; sent <= count; ++sent) {
      deliver(SIGINT);
      expect_signals_counted(signals, sent);
    }
    destroy(signals);
  }
}

FREE_TEST(StopSignals, SurvivesAFailedStart) {
  for (const bool has_history : {false, true}) {
    if (has_history) give_signals_a_history();
    const Snapshot before;
    let_thread_starts_fail(true);
    try {
      construct();
      require(false, "G5", "A failed start must reach the caller.");
    } catch (const std::system_error&) {
      before.expect_unchanged();
    }
    let_thread_starts_fail(false);
  }
  Signals signals = construct();
  deliver(SIGTERM);
  expect_signals_counted(signals, 1);
  destroy(signals);
}
