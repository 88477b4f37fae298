// One call of run_and_drain on a thread of its own, with the means to steer and watch it.
#pragma once

#include <array>

#include "stage5/drain_jobs.hpp"

namespace drain_jobs {

inline void ignore(const api::Outcome& /*outcome*/) {}

// -1 stands for the largest size.
inline std::size_t any_size(const char* name, std::initializer_list<int> choices) {
  return static_cast<std::size_t>(support::any_of(name, choices));
}

class Draining {
 public:
  // The input starts with jobs 1 to `jobs` in it, and stays open.
  Draining(api::DrainOptions chosen, int jobs) : options(std::move(chosen)), jobs_(jobs) {
    options.stop = stop.get_token();
    options.hurry = hurry.get_token();
    for (int number = 1; number <= jobs; ++number) input.send(support::job(number));
  }

  void start(api::Process process) {
    process_ = std::move(process);
    caller_.emplace([this] {
      return api::run_and_drain(input, std::bind_front(&Draining::watch, this),
                                std::bind_front(&Draining::record, this), options);
    });
  }

  api::Process waits_for_gate() {
    return [this](int payload, const std::stop_token&) { return gate.wait(), payload * 10; };
  }

  static api::Process obeys_token() {
    return [](int payload, const std::stop_token& token) -> int {
      support::wait_for_stop(token);
      throw_cancelled(payload);
    };
  }

  // Of the jobs that the input started with.
  std::size_t taken() const { return jobs_ - input.size(); }
  bool returned() const { return caller_->done(); }

  // These two wait for the call to return.
  const api::Report& report() {
    const api::Report& report = caller_->get();
    require_d2(report == counted_, "The report's counts differ from what on_outcome was told.");
    return report;
  }

  // Such as "completed 1 2, never started 3".
  std::string fates() {
    constexpr std::array kNames{"completed", "failed", "cancelled", "never started"};
    report();
    std::string text;
    for (std::size_t fate = 0; fate < kNames.size(); ++fate) {
      const support::Numbers numbers = by_fate_[fate].sorted();
      if (!numbers.empty()) text += (text.empty() ? "" : ", ") + std::string(kNames[fate]);
      for (const int number : numbers) text += " " + std::to_string(number);
    }
    return text;
  }

  api::Jobs input{64};
  const std::stop_source stop;
  const std::stop_source hurry;
  api::DrainOptions options;
  std::function<void()> after_outcome = [] {};
  support::Gate gate;
  support::Gauge running;
  support::Counter started;
  support::Counter stops_seen;  // by running jobs

 private:
  int watch(int payload, const std::stop_token& token) {
    const support::Gauge::Inside inside(running);
    // Counted at the end too, since the job may be gone before the callback has had its turn.
    support::Counter sightings;
    const auto look = [&] {
      if (token.stop_requested() && sightings.add() == 1) stops_seen.add();
    };
    const std::stop_callback on_stop(token, look);
    started.add();
    try {
      const int output = process_(payload, token);
      look();
      return output;
    } catch (...) {
      look();
      throw;
    }
  }

  void record(const api::Outcome& outcome) {
    const support::Gauge::Inside inside(reporting_);
    if (reporting_.now() > 1) {
      explorer::fail(explorer::Fault::assertion, "Two calls of on_outcome overlap.", "D3");
    }
    by_fate_.at(static_cast<std::size_t>(outcome.fate)).add(checked_number(outcome));
    counted_.count(outcome.fate);  // unguarded, so TSan checks that the calls are ordered
    after_outcome();
  }

  const std::size_t jobs_;
  api::Process process_;
  support::Gauge reporting_;
  std::array<support::Log, 4> by_fate_;
  api::Report counted_;
  std::optional<support::Background<api::Report>> caller_;
};

}  // namespace drain_jobs
