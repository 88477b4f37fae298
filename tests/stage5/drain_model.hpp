// D1-D7 as a sequential model. The run is one call, so there is no order of calls to search for:
// the model hears of each event as it happens, and fails the test at the first that breaks a rule.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>

#include "drain_types.hpp"

namespace drain_model {

// Jobs are numbered from 1, in the order in which they enter the input.
inline constexpr int kMostJobs = 6;

enum class Ending : std::uint8_t { returns, throws, throws_cancelled };
enum class Token : std::uint8_t { stop, hurry };

struct Shape {
  int workers;
  int backlog;
  int input_capacity;
  std::chrono::minutes grace;
};

class Model {
 public:
  explicit Model(const Shape& shape) : shape_(shape) {}

  void send_begins();
  void send_ends(bool ok);
  void input_closes();
  void request_begins(Token token);
  void request_took_effect();
  void time_passes(std::chrono::minutes time);

  void job_starts(int job);
  void job_sees_stop(int job);
  void job_ends(int job, Ending ending);
  void job_is_reported(int job, workerpool::Fate fate);
  void report_throws();
  void run_ends(std::optional<workerpool::Report> report);  // none if it threw

  // No thread can go on, and the input buffers this many jobs.
  void quiet(int buffered);
  // Every thread has ended.
  void close_books(int buffered) const;

 private:
  struct JobState {
    bool started = false;
    bool saw_stop = false;
    bool reported = false;
    bool dropped = false;  // reported as never started while the run could not be cancelled
    std::optional<Ending> ending;
  };

  JobState& state_of(int job);
  bool may_be_cancelled() const;
  bool must_be_cancelled() const;
  void check_fate(int job, workerpool::Fate fate);
  void check_intake(int buffered);
  void check_jobs_at_rest();

  Shape shape_;
  std::array<JobState, kMostJobs + 1> jobs_{};
  workerpool::Report counted_;
  std::chrono::minutes now_{0};
  std::optional<std::chrono::minutes> stopped_at_;
  std::optional<int> taken_in_the_end_;
  std::optional<int> starts_left_;  // once the run is known to be cancelled
  int sent_ = 0;
  int started_ = 0;
  int running_ = 0;
  int late_takes_ = 0;
  int surely_accepted_ = 0;
  int refused_job_ = 0;
  bool sending_ = false;
  bool send_is_late_ = false;
  bool closed_ = false;
  bool hurried_ = false;
  bool intake_ended_ = false;
  bool report_threw_ = false;
  bool ended_ = false;
};

}  // namespace drain_model
