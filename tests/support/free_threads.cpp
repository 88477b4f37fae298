#include "support/free_threads.hpp"

#include <gtest/gtest.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <string>
#include <system_error>
#include <thread>

#include "explorer/engine/tsan.hpp"
#include "explorer/explorer.hpp"
#include "explorer/search/child.hpp"
#include "explorer/search/request.hpp"
#include "support/background.hpp"
#include "support/thread_states.hpp"

namespace support {
namespace {

using explorer::Fault;
using namespace std::chrono_literals;

constexpr auto kLongestSpin = 300ms;  // of CPU time
constexpr int kLookIntervalMs = 1;
constexpr int kLookoutIntervalMs = 50;

void check(bool worked, const char* call) {
  if (!worked) throw std::system_error(errno, std::generic_category(), call);
}

// A process that sends signals on request, so that they come from outside as real ones do.
class Sender {
 public:
  Sender() {
    check(pipe(requests_.data()) == 0 && pipe(replies_.data()) == 0, "pipe");
    process_ = fork();
    check(process_ >= 0, "fork");
    if (process_ == 0) serve();
    close(requests_[0]);
    close(replies_[1]);
  }
  Sender(const Sender&) = delete;
  Sender& operator=(const Sender&) = delete;
  ~Sender() {
    close(requests_[1]);
    waitpid(process_, nullptr, 0);
    close(replies_[0]);
  }

  void signal_this_process(int number, SentBy call) const {
    Request request{getpid(), number, call};
    check(write(requests_[1], &request, sizeof request) == sizeof request, "write");
    // The heartbeat keeps the watchdog from taking a sender that waits for a CPU for a hang.
    pollfd reply{.fd = replies_[0], .events = POLLIN, .revents = 0};
    while (poll(&reply, 1, kLookIntervalMs) <= 0) ++explorer::board->heartbeat;
    check(read(replies_[0], &request, sizeof request) == sizeof request, "read");
  }

 private:
  struct Request {
    pid_t process;
    int number;
    SentBy call;
  };

  [[noreturn]] void serve() {
    close(requests_[1]);
    Request request{};
    while (read(requests_[0], &request, sizeof request) == sizeof request) {
      if (request.call == SentBy::kill) {
        kill(request.process, request.number);
      } else {
        sigqueue(request.process, request.number, {});
      }
      if (write(replies_[1], &request, sizeof request) < 0) break;
    }
    explorer::end_process();
  }

  std::array<int, 2> requests_{};
  std::array<int, 2> replies_{};
  pid_t process_ = 0;
};

const Sender* sender = nullptr;
ThreadIds known_threads;  // the main one, TSan's and the lookout

// Whoever started the tests may have blocked or ignored signals, as a shell does for `command &`.
void reset_signals() {
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  for (const int number : {SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
}

std::string whereabouts(const explorer::Story& story) {
  if (story.trace.steps.size() == 0) return "";
  return " That happened while " + std::string(story.trace.steps.view().back().note.view()) + ".";
}

bool all_wait(const ThreadStates& states) {
  return std::all_of(states.begin(), states.end(),
                     [](const ThreadState& state) { return state.activity == Activity::waits; });
}

// The test's own waits have time-outs, so if no wait has one, nothing will ever happen again.
[[noreturn]] void look_out_for_deadlock(ThreadIds ignored) {
  __tsan_ignore_thread_begin();
  AnnotateIgnoreSyncBegin(__FILE__, __LINE__);
  ignored.insert(std::to_string(gettid()));
  ThreadStates last;
  while (true) {
    poll(nullptr, 0, kLookoutIntervalMs);
    const ThreadStates states = states_of_threads_except(ignored);
    if (all_wait(states) && states == last) {
      const std::string message =
          "Every thread waits, and none can wake another." + whereabouts(explorer::board->story);
      const std::string rule(explorer::board->story.outcome.rule.view());
      explorer::fail(Fault::deadlock, message.c_str(), rule.c_str());
    }
    last = states;
  }
}

// It blocks every signal, and ends with the process.
void start_lookout() {
  std::thread([] {}).join();  // TSan starts its own thread with the first
  ThreadIds ignored = live_thread_ids();
  ignored.erase(std::to_string(gettid()));
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, nullptr);
  static const std::thread lookout(look_out_for_deadlock, std::move(ignored));
}

void run_in_child(void (*body)(), explorer::Board& board) {
  explorer::board = &board;
  board.story.outcome.schedules = 1;
  AnnotateThreadName(__FILE__, __LINE__, "0");
  start_lookout();
  reset_signals();
  known_threads = live_thread_ids();
  run_guarded(body);
  require(!testing::Test::HasFailure(), "", "An expectation of the test failed.");
  if (live_thread_ids() != known_threads) {
    explorer::fail(Fault::thread_leak, "A thread is still alive at the end of the test.");
  }
}

// There is no schedule to tell, but a race still has its two places.
void keep_only_accesses(explorer::Story& story) {
  story.of_test = true;
  story.trace.steps.clear();
  for (int i = 0; i < 2; ++i) story.trace.threads.grow() = {};
  for (explorer::Access& access : story.trace.accesses.view()) {
    if (access.thread != 0) access.thread = 1;
  }
}

}  // namespace

void run_on_free_threads(void (*body)()) {
  const Sender outside;
  sender = &outside;
  explorer::ChildRunner runner(explorer::Subject::test);
  explorer::Board& board = runner.board();
  const Fault fault = runner.run([&] { run_in_child(body, board); });
  sender = nullptr;
  if (!board.finished) board.story.outcome.message.append(whereabouts(board.story).c_str());
  keep_only_accesses(board.story);
  explorer::request::deliver(board.story.outcome, explorer::request::kOutcomeFile);
  if (fault != Fault::none) explorer::request::deliver(board.story, explorer::request::kStoryFile);
  EXPECT_TRUE(fault == Fault::none) << board.story.outcome.message.view();
}

void require(bool holds, const char* rule, const char* objection) {
  if (!holds) explorer::fail(Fault::assertion, objection, rule);
}

void now_testing(const char* rule, const char* what) {
  explorer::Story& story = explorer::board->story;
  story.outcome.rule.assign(rule);
  story.trace.steps.clear();
  story.trace.steps.grow().note.assign(what);
  ++explorer::board->heartbeat;
}

void receive_signal(int number, SentBy call) { sender->signal_this_process(number, call); }

void wait_until_others_sleep() {
  // Two equal looks in a row show that no thread ran, and so woke another, in between.
  ThreadStates last;
  for (bool is_first = true;; is_first = false) {
    const ThreadStates states = states_of_threads_except(known_threads);
    const bool all_sleep = all_wait(states);
    for (const ThreadState& state : states) {
      if (state.activity == Activity::waits_with_time_out) {
        explorer::fail(Fault::busy_wait,
                       "A thread polls: it waits with a time-out, to look again.");
      }
      if (state.cpu_time > kLongestSpin) {
        explorer::fail(Fault::busy_wait, "A thread spins instead of sleeping until woken.");
      }
    }
    if (all_sleep && !is_first && states == last) return;
    last = states;
    ++explorer::board->heartbeat;
    if (!all_sleep) poll(nullptr, 0, kLookIntervalMs);
  }
}

void let_thread_starts_fail(bool fail) {
  constexpr std::size_t kUsualStack = std::size_t{8} << 20;
  constexpr std::size_t kImpossibleStack = std::size_t{1} << 60;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, fail ? kImpossibleStack : kUsualStack);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

}  // namespace support
