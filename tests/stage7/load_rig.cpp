#include "stage7/load_rig.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace load_rig {

using namespace support;

namespace {

template <class... Parts>
[[noreturn]] void fail(const char* rule, const Parts&... parts) {
  const explorer::Unobserved builds_text;
  std::ostringstream text;
  (text << ... << parts);
  explorer::fail(explorer::Fault::assertion, text.str().c_str(), rule);
}

std::string spoken(Duration time) {
  const double seconds = std::chrono::duration<double>(time).count();
  std::ostringstream text;
  if (std::abs(seconds) >= 60) {
    text << seconds / 60 << " min";
  } else {
    text << seconds * 1000 << " ms";
  }
  return text.str();
}

std::string story_of(const Plan& plan) {
  std::string story = "plans a job every " + spoken(plan.interval) +
                      "; workers = " + std::to_string(plan.workers) +
                      ", capacity = " + std::to_string(plan.capacity) + "; submit takes " +
                      spoken(plan.submit_takes) + "; the jobs take";
  for (const Duration work : plan.work) story += " " + spoken(work);
  return story;
}

}  // namespace

Durations minutes(std::initializer_list<int> counts) {
  Durations times;
  for (const int count : counts) times.push_back(count * 1min);
  return times;
}

void expect_time(const char* rule, const std::string& what, Duration actual, Duration expected,
                 Duration leeway) {
  if (actual >= expected - leeway && actual <= expected + leeway) return;
  fail(rule, what, " is ", spoken(actual), ", but should be ", spoken(expected), ".");
}

void expect_times(const char* rule, const std::string& what, const Durations& actual,
                  const Durations& expected, Duration leeway) {
  if (actual.size() != expected.size()) {
    fail(rule, what, " is given for ", actual.size(), " jobs, but there were ", expected.size(),
         ".");
  }
  for (std::size_t job = 0; job < expected.size(); ++job) {
    expect_time(rule, what + " of job " + std::to_string(job), actual[job], expected[job], leeway);
  }
}

void expect_throughput(double actual, double expected, double relative_leeway) {
  if (std::abs(actual - expected) <= expected * relative_leeway) return;
  fail("M5", "The throughput is ", actual, " jobs a second, but should be ", expected, ".");
}

Rig::Rig(Plan plan)
    : plan_(std::move(plan)),
      timetable_(load_model::timetable_of(plan_)),
      calls_(plan_.work.size()),
      runner_(plan_.work.size()) {
  if (!explorer::tracing()) return;
  const explorer::Unobserved builds_text;
  explorer::note(story_of(plan_).c_str());
}

void Rig::refuse(int job, std::function<void()> refuse) {
  refused_job_ = job;
  refuse_ = std::move(refuse);
}

api::Timing Rig::run() {
  start_ = std::chrono::steady_clock::now();
  api::Timing report;
  std::exception_ptr error;
  try {
    report =
        api::run_load({plan_.work.size(), plan_.interval, [this](std::size_t job) { work(job); }},
                      [this](api::Task task) { submit(std::move(task)); });
  } catch (...) {
    error = std::current_exception();
  }
  if (!error || refuse_) expect_ending();
  if (error) std::rethrow_exception(error);
  if (refuse_) fail("M6", "`submit` threw, but `run_load` returned a report.");
  return report;
}

void Rig::submit(api::Task task) {
  if (explorer::this_thread() != caller_) fail("M2", "`submit` is called from another thread.");
  const int job = submits_++;
  if (job >= std::ssize(plan_.work)) fail("M2", "More tasks are submitted than there are jobs.");
  if (refuse_ && job > refused_job_) fail("M6", "`submit` is called again after it threw.");
  expect_time("M2", "The time from the start until job " + std::to_string(job) + " is submitted",
              elapsed(), timetable_.submitted[job]);
  if (job == refused_job_) refuse_();

  finished_.wait_for(job + 1 - plan_.workers - plan_.capacity);
  threads_.emplace_back([this, job, task = std::move(task)] {
    runner_[job].add(explorer::this_thread());
    finished_.wait_for(job + 1 - plan_.workers);
    task();
    if (calls_[job].count() == 0) fail("M2", "Task ", job, " did not call `work(", job, ")`.");
  });
  if (plan_.submit_takes > 0s) pass_time(plan_.submit_takes);
}

void Rig::work(std::size_t job) {
  if (job >= calls_.size() || runner_[job].count() != explorer::this_thread() ||
      explorer::this_thread() == caller_) {
    fail("M2", "`work(", job, ")` is called, but not by the task of job ", job, ".");
  }
  if (calls_[job].add() > 1) fail("M2", "`work(", job, ")` is called twice.");
  pass_time(plan_.work[job]);
  finished_.add();
}

void Rig::expect_ending() {
  const char* rule = refuse_ ? "M6" : "M3";
  const int accepted = refuse_ ? refused_job_ : static_cast<int>(plan_.work.size());
  if (finished_.count() < accepted) {
    fail(rule, "`run_load` ends when only ", finished_.count(), " of ", accepted,
         " jobs have finished.");
  }
  if (threads_started() > 0) fail("M2", "`run_load` starts a thread.");
  Duration end = refuse_ ? timetable_.submitted[refused_job_] : timetable_.last_submit_returns;
  for (int job = 0; job < accepted; ++job) end = std::max(end, timetable_.finished[job]);
  expect_time(rule, "The time that `run_load` takes", elapsed(), end);
}

Duration Rig::elapsed() const { return std::chrono::steady_clock::now() - start_; }

}  // namespace load_rig
