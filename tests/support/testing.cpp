// Joins GoogleTest to the explorer.
#include "support/testing.hpp"

#include <sstream>

#include "explorer/engine/thread.hpp"
#include "explorer/search/request.hpp"
#include "explorer/search/serve.hpp"
#include "support/queue.hpp"

namespace workerpool {

void PrintTo(Status status, std::ostream* out) {
  *out << (status == Status::ok ? "ok" : status == Status::closed ? "closed" : "cancelled");
}

void PrintTo(Cause cause, std::ostream* out) {
  *out << (cause == Cause::none        ? "none"
           : cause == Cause::cancelled ? "cancelled"
                                       : "deadline_exceeded");
}

}  // namespace workerpool

namespace support {
namespace {

constexpr explorer::Budget kBudget{.schedules = 200, .on_real_threads = 2, .steps = 200 * 2000};

void (*test_body)() = nullptr;

void run_test_body() {
  const int parcels_before = live_parcels();
  run_guarded(test_body);
  // A thread that was left running is the better explanation, and is reported next.
  if (live_parcels() > parcels_before && threads_unjoined() == 0) {
    explorer::fail(explorer::Fault::assertion, "A payload or an output was never destroyed.", "G4");
  }
}

// EXPECT_EQ(actual, expected) and EXPECT_TRUE print small tables. A sentence reads better.
std::string as_sentence(const std::string& summary) {
  std::vector<std::string> lines;
  std::istringstream text(summary);
  for (std::string line; std::getline(text >> std::ws, line);) lines.push_back(line);
  auto line = lines.begin();
  const auto take = [&](const std::string& prefix) -> std::optional<std::string> {
    if (line == lines.end() || !line->starts_with(prefix)) return std::nullopt;
    return (line++)->substr(prefix.size());
  };

  std::string sentence;
  if (take("Expected equality of these values:")) {
    const std::string subject = take("").value_or("");
    const std::string actual = take("Which is: ").value_or(subject);
    const std::string expectation = take("").value_or("");
    const std::string expected = take("Which is: ").value_or(expectation);
    sentence = "`" + subject + "` is " + actual + ", but should be " + expected + ".";
  } else if (const auto subject = take("Value of: ")) {
    sentence = "`" + *subject + "` is " + take("Actual: ").value_or("") + ".";
    take("Expected: ");
  }
  for (; line != lines.end(); ++line) sentence += (sentence.empty() ? "" : " ") + *line;
  return sentence;
}

template <class Exception>
[[noreturn]] void throw_as(const Exception& exception, int number) {
  struct Numbered : Exception, Oddity {
    Numbered(const Exception& exception, int number) : Exception(exception), Oddity{number} {}
  };
  throw Numbered(exception, number);
}

class EndScheduleOnFailure final : public testing::EmptyTestEventListener {
  void OnTestPartResult(const testing::TestPartResult& result) override {
    if (explorer::current == nullptr || !result.failed()) return;
    const explorer::Unobserved builds_text;
    explorer::fail(explorer::Fault::assertion, as_sentence(result.summary()).c_str());
  }
};

}  // namespace

void explore(void (*body)()) {
  test_body = body;
  const explorer::Outcome outcome = explorer::serve_request({.body = run_test_body}, kBudget);
  EXPECT_TRUE(outcome.fault == explorer::Fault::none)
      << "Schedule " << outcome.schedules << ": " << outcome.message.view();
}

int number_thrown(const std::exception_ptr& error) {
  try {
    if (error) std::rethrow_exception(error);
  } catch (const Oddity& oddity) {
    return oddity.number;
  } catch (...) {
    return -1;
  }
  return -1;
}

void throw_number(int number) {
  switch (explorer::draw(8)) {
    case 0: throw_as(std::runtime_error("a job failed"), number);
    case 1: throw_as(workerpool::Cancelled(), number);
    case 2: throw_as(std::bad_alloc(), number);
    case 3: throw_as(std::system_error(EAGAIN, std::generic_category()), number);
    case 4: throw_as(std::invalid_argument("a job failed"), number);
    default: throw Oddity{number};
  }
}

void expect_failed_start_is_clean(int starts, const std::function<void()>& work) {
  const std::size_t successes = explorer::draw(starts);
  const bool lasting = maybe("fails every later start too");
  const std::size_t started_before = threads_started();
  explorer::fail_thread_start(successes, lasting);
  bool threw_system_error = false;
  try {
    work();
  } catch (const std::system_error&) {
    threw_system_error = true;
  }
  const bool a_start_failed = explorer::restore_thread_starts();
  if (a_start_failed && !threw_system_error && !lasting) {
    // It may have tried again. Then it has started as many threads as it does undisturbed.
    const std::size_t started = threads_started() - started_before;
    work();
    if (threads_started() - started_before == 2 * started) return;
  }
  EXPECT_EQ(threw_system_error, a_start_failed) << "A failed start must reach the caller.";
  EXPECT_EQ(threads_unjoined(), 0U) << "The threads that did start must be joined first.";
}

}  // namespace support

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  // Ahead of the printer, whose text would pass for the student's output.
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  testing::TestEventListener* printer = listeners.Release(listeners.default_result_printer());
  listeners.Append(new support::EndScheduleOnFailure);
  listeners.Append(printer);
  const char* queue = std::getenv(explorer::request::kQueue);
  return queue != nullptr ? support::run_queue(queue) : RUN_ALL_TESTS();
}
