#include "stage5/drain_model.hpp"

#include <algorithm>
#include <string>

#include "explorer/explorer.hpp"

namespace drain_model {
namespace {

using workerpool::Fate;

// A `#` in the text stands for the job.
std::string about(int job, std::string text) {
  const std::size_t mark = text.find('#');
  return mark == std::string::npos ? text : text.replace(mark, 1, std::to_string(job));
}

void require(bool holds, const char* rule, const char* objection, int job = 0) {
  if (holds) return;
  const explorer::Unobserved builds_text;
  explorer::fail(explorer::Fault::assertion, about(job, objection).c_str(), rule);
}

void note(const char* event, int job = 0) {
  if (!explorer::tracing()) return;
  const explorer::Unobserved builds_text;
  explorer::note(about(job, event).c_str());
}

}  // namespace

void Model::send_begins() {
  note("sends job # to the input", sent_ + 1);
  sending_ = true;
  send_is_late_ = intake_ended_;
}

void Model::send_ends(bool ok) {
  sending_ = false;
  if (!ok) return;
  ++sent_;
  if (send_is_late_ && shape_.input_capacity == 0 && !report_threw_) ++late_takes_;
  require(late_takes_ <= 1, "D4", "Two jobs were taken after the intake had been stopped.");
}

void Model::input_closes() {
  note("closes the input");
  closed_ = true;
}

void Model::request_begins(Token token) {
  note(token == Token::stop ? "calls request_stop for `stop`" : "calls request_stop for `hurry`");
  if (token == Token::hurry) hurried_ = true;
  if (token == Token::stop && !stopped_at_) stopped_at_ = now_;
}

void Model::request_took_effect() { intake_ended_ = true; }

void Model::time_passes(std::chrono::minutes time) { now_ += time; }

bool Model::may_be_cancelled() const {
  return hurried_ || report_threw_ || (stopped_at_ && now_ - *stopped_at_ >= shape_.grace);
}

bool Model::must_be_cancelled() const {
  const bool overdue =
      stopped_at_ && (now_ - *stopped_at_ > shape_.grace || shape_.grace.count() == 0);
  return hurried_ || report_threw_ || overdue;
}

Model::JobState& Model::state_of(int job) {
  require(job >= 1 && job <= sent_ + (sending_ ? 1 : 0), "D2", "Nobody has sent a job #.", job);
  require(!ended_, "D1", "The call has ended, but job # is still being worked on.", job);
  return jobs_[job];
}

void Model::job_starts(int job) {
  note("job # starts", job);
  JobState& state = state_of(job);
  require(!state.started, "D1", "Job # runs twice.", job);
  require(!state.reported, "D2", "Job # starts after it was reported.", job);
  require(job != refused_job_, "D4", "Job # found no place at the stop, but it runs.", job);
  require(running_ < shape_.workers, "D1", "Job # starts while every worker is busy.", job);
  const auto overtaken = std::count_if(jobs_.begin() + 1, jobs_.begin() + job,
                                       [](const JobState& older) { return !older.started; });
  require(overtaken < shape_.workers, "D1", "Job # starts ahead of older ones.", job);
  if (starts_left_) require(--*starts_left_ >= 0, "D5", "Job # starts in a cancelled run.", job);
  state.started = true;
  ++started_;
  ++running_;
}

void Model::job_sees_stop(int job) {
  note("the token of job # stops", job);
  require(may_be_cancelled(), stopped_at_ ? "D5" : "D4",
          "The token of job # stops, with no `hurry` and before any deadline.", job);
  state_of(job).saw_stop = true;
  if (!starts_left_) starts_left_ = shape_.workers - 1;
}

void Model::job_ends(int job, Ending ending) {
  note(ending == Ending::returns  ? "job # returns"
       : ending == Ending::throws ? "job # throws"
                                  : "job # throws Cancelled",
       job);
  state_of(job).ending = ending;
  --running_;
}

void Model::check_fate(int job, Fate fate) {
  JobState& state = jobs_[job];
  if (!state.started) {
    require(fate == Fate::never_started, "D2", "Job # did not start, but has another fate.", job);
    state.dropped = !may_be_cancelled();
    require(!state.dropped || (stopped_at_ && job > surely_accepted_), "D4",
            "Job # was accepted and the run is not cancelled, yet it is `never_started`.", job);
    return;
  }
  require(state.ending.has_value(), "D2", "Job # is reported while it still runs.", job);
  if (state.ending == Ending::returns) {
    require(fate == Fate::completed, "D2", "Job # returned, so it is `completed`.", job);
  } else if (state.ending == Ending::throws || !may_be_cancelled()) {
    require(fate == Fate::failed, "D2", "Job # threw by itself, so it has `failed`.", job);
  } else {
    require(fate == Fate::cancelled || (fate == Fate::failed && !state.saw_stop), "D2",
            "Job # threw Cancelled in a cancelled run, so it is `cancelled`.", job);
  }
}

void Model::job_is_reported(int job, Fate fate) {
  note("on_outcome is told of job #", job);
  require(!report_threw_, "D7", "on_outcome is called again after it has thrown.");
  require(!state_of(job).reported, "D2", "Job # is reported twice.", job);
  check_fate(job, fate);
  jobs_[job].reported = true;
  counted_.count(fate);
}

void Model::report_throws() {
  note("on_outcome throws");
  report_threw_ = true;
}

void Model::run_ends(std::optional<workerpool::Report> report) {
  note(report ? "run_and_drain returns" : "run_and_drain throws");
  require(report.has_value() != report_threw_, "D7",
          "What on_outcome throws must reach the caller.");
  require(running_ == 0, "D1", "The call ends while a job is running.");
  require(closed_ || stopped_at_ || may_be_cancelled(), "D1", "The call ends with its input open.");
  require(!report || *report == counted_, "D2",
          "The report differs from what on_outcome was told.");
  ended_ = true;
}

void Model::check_intake(int buffered) {
  const int taken = sent_ - buffered;
  if (taken_in_the_end_) {
    return require(taken == *taken_in_the_end_, "D4",
                   "A job is taken long after the intake ended.");
  }
  const bool is_over = intake_ended_ || report_threw_;
  if (is_over) taken_in_the_end_ = taken;
  if (may_be_cancelled()) return;
  const int waiting = taken - started_;
  const bool has_one_in_hand = waiting > shape_.backlog;
  require(waiting <= shape_.backlog + 1, "D1",
          "More jobs wait than the backlog and the hand hold.");
  if (is_over) {
    if (has_one_in_hand) refused_job_ = taken;
    surely_accepted_ = std::max(surely_accepted_, taken - 1);
    return;
  }
  surely_accepted_ = has_one_in_hand ? taken - 1 : taken;
  const bool is_full = running_ == shape_.workers && waiting >= shape_.backlog;
  require(is_full || (buffered == 0 && !sending_), "D1",
          "A job is left in the input despite room.");
  require(waiting == 0 || running_ == shape_.workers, "D1", "A job waits while a worker is idle.");
}

void Model::check_jobs_at_rest() {
  for (int job = 1; job <= kMostJobs; ++job) {
    const JobState& state = jobs_[job];
    require(!state.ending || state.reported || report_threw_, "D3",
            "Job # has ended, but is not reported.", job);
    require(!state.started || state.ending || state.saw_stop || !must_be_cancelled(),
            report_threw_ ? "D7"
            : hurried_    ? "D6"
                          : "D5",
            "The run must be cancelled by now, but the token of job # has not stopped.", job);
    require(
        state.started || job > surely_accepted_ || running_ == shape_.workers || may_be_cancelled(),
        "D4", "Job # was accepted, but waits while a worker is idle.", job);
  }
}

void Model::quiet(int buffered) {
  check_intake(buffered);
  check_jobs_at_rest();
  if (must_be_cancelled()) starts_left_ = 0;
  const bool intake_is_over = taken_in_the_end_ || (closed_ && buffered == 0);
  require(ended_ || running_ > 0 || !intake_is_over, intake_ended_ ? "D4" : "D1",
          "The intake must have ended and no job runs, but the call has not returned.");
}

void Model::close_books(int buffered) const {
  if (report_threw_) return;
  const int taken = sent_ - buffered;
  require(buffered == 0 || stopped_at_ || hurried_, "D1", "Jobs are left in the closed input.");
  for (int job = 1; job <= taken; ++job) {
    require(jobs_[job].reported, "D2", "Job # was taken from the input, but never reported.", job);
    require(!jobs_[job].dropped || job == taken, "D4", "Job # was accepted, but did not run.", job);
  }
}

}  // namespace drain_model
