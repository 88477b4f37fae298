#include "support/background.hpp"

#include <exception>
#include <string>

#include "explorer/explorer.hpp"

namespace support {
namespace {

[[noreturn]] void fail_on_exception(const std::string& what) {
  const std::string message = "A call threw an exception that the rules do not allow" + what + ".";
  explorer::fail(explorer::Fault::assertion, message.c_str());
}

}  // namespace

TestThread::TestThread(std::function<void()> work) : work_(std::move(work)) {
  const auto run = [](void* argument) -> void* {
    TestThread& self = *static_cast<TestThread*>(argument);
    run_guarded(self.work_);
    self.done_ = true;
    return nullptr;
  };
  explorer::claim_next_thread();
  pthread_create(&id_, nullptr, run, this);
}

TestThread::~TestThread() {
  // Joining might wait for ever, and the deadlock would hide the real cause.
  if (!joined_ && !done_ && std::uncaught_exceptions() > 0) fail_on_exception("");
  join();
}

bool TestThread::done() const { return done_; }

void TestThread::join() {
  if (!std::exchange(joined_, true)) pthread_join(id_, nullptr);
}

void run_guarded(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    fail_on_exception(std::string(": ") + error.what());
  } catch (...) {
    fail_on_exception("");
  }
}

}  // namespace support
