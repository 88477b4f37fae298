// Random mixes of jobs, stops, deadlines and failing reports, judged by the model of the run.
#include "model/cast.hpp"
#include "stage5/drain_jobs.hpp"
#include "stage5/drain_model.hpp"

using namespace drain_jobs;
using namespace drain_model;
using namespace support;
using model::Cast;

namespace {

// Each level adds to the one before it, as the steps of the lesson do.
enum class Level { closes, stops, cancels, report_throws };
enum class Habit { none, waits_for_gate, stops, waits_for_token, hurries };

struct JobPlan {
  Habit habit = Habit::none;
  Ending ending = Ending::returns;
};

Shape any_shape(Level level) {
  return {any_of("workers", {1, 2, 2}), any_of("backlog", {0, 1, 2}),
          any_of("the input's capacity", {0, 0, 2}),
          level < Level::cancels ? kAges : any_of("grace in minutes", {60, 60, 0}) * 1min};
}

class Scenario {
 public:
  explicit Scenario(Level level) : level_(level), shape_(any_shape(level)) {
    for (JobPlan& plan : plans_) plan = {any_habit(), static_cast<Ending>(explorer::draw(3))};
    if (level >= Level::stops) stopping_report_ = explorer::draw(2 * kMostJobs);
    if (level == Level::report_throws) throwing_report_ = 1 + explorer::draw(kMostJobs);
  }

  void play() {
    cast_.start({[this] { run(); }});
    cast_.start(sends(), model::Role::bystander);
    const std::uint32_t stops = level_ >= Level::stops ? 4 : 0;
    const std::uint32_t hurries = level_ >= Level::cancels ? 2 : 0;
    cast_.improvise(2, 2,
                    {{2, [this] { return [this] { cast_.pause(); }; }},
                     {2, [this] { return [this] { gate_.open(); }; }},
                     {1, [this] { return [this] { close(); }; }},
                     {stops, [this] { return [this] { cast_.pause(), request(Token::stop); }; }},
                     {stops / 2, [this] { return [this] { request(Token::stop); }; }},
                     {hurries, [this] { return [this] { request(Token::hurry); }; }}},
                    model::Role::bystander);
    cast_.finish_callers(remedies());
    cast_.finish_everyone({[this] { close(); }});
    model_.close_books(static_cast<int>(input_.size()));
  }

 private:
  Habit any_habit() const {
    constexpr std::array kHabits{Habit::none,
                                 Habit::none,
                                 Habit::waits_for_gate,
                                 Habit::waits_for_gate,
                                 Habit::stops,
                                 Habit::waits_for_token,
                                 Habit::waits_for_token,
                                 Habit::hurries};
    return kHabits.at(explorer::draw(level_ == Level::closes ? 4 : level_ == Level::stops ? 5 : 8));
  }

  model::Script sends() {
    model::Script script;
    const int jobs = any_of("jobs", {1, 3, 5, kMostJobs});
    for (int number = 1; number <= jobs; ++number) {
      if (explorer::draw(6) == 5) script.emplace_back([this] { cast_.pause(); });
      script.emplace_back([this, number] {
        model_.send_begins();
        model_.send_ends(input_.send(job(number)) == Status::ok);
      });
    }
    return script;
  }

  // Enough to end any run. The empty ones let a deadline pass.
  model::Script remedies() {
    const model::Action open = [this] { gate_.open(); };
    if (level_ == Level::closes) return {open, [this] { close(); }};
    return {[this] { request(Token::stop); }, [] {}, [] {}, [] {}, open};
  }

  void run() {
    const api::DrainOptions options{static_cast<std::size_t>(shape_.workers),
                                    static_cast<std::size_t>(shape_.backlog), shape_.grace,
                                    stop_.get_token(), hurry_.get_token()};
    try {
      model_.run_ends(api::run_and_drain(input_, std::bind_front(&Scenario::process, this),
                                         std::bind_front(&Scenario::on_outcome, this), options));
    } catch (const Oddity&) {
      model_.run_ends(std::nullopt);
    }
  }

  int process(int number, const std::stop_token& token) {
    model_.job_starts(number);
    const JobPlan plan = plans_.at(number);
    {
      const std::stop_callback watch(token, [&] { model_.job_sees_stop(number); });
      if (plan.habit == Habit::waits_for_gate) gate_.wait();
      if (plan.habit == Habit::waits_for_token) wait_for_stop(token);
      if (plan.habit == Habit::stops) request(Token::stop);
      if (plan.habit == Habit::hurries) request(Token::hurry);
    }
    model_.job_ends(number, plan.ending);
    if (plan.ending == Ending::throws) throw_for(number);
    if (plan.ending == Ending::throws_cancelled) throw_cancelled(number);
    return number * 10;
  }

  void on_outcome(const api::Outcome& outcome) {
    model_.job_is_reported(checked_number(outcome), outcome.fate);
    explorer::allow_switch();
    ++reports_;  // unguarded, so TSan checks that the calls are ordered
    if (reports_ == stopping_report_) request(Token::stop);
    if (reports_ != throwing_report_) return;
    model_.report_throws();
    throw Oddity{1};
  }

  void request(Token token) {
    model_.request_begins(token);
    const std::stop_source& source = token == Token::stop ? stop_ : hurry_;
    // Someone else's callback may be slow, and run before the run's own.
    std::optional<std::stop_callback<void (*)()>> slow;
    if (stops_slowly_) slow.emplace(source.get_token(), explorer::dawdle);
    if (source.request_stop()) model_.request_took_effect();
  }

  void close() {
    if (closes_.add() > 1) return;
    model_.input_closes();
    input_.close();
  }

  // Half the grace, so that paused calls sometimes race with the deadline.
  void on_quiet() {
    model_.quiet(static_cast<int>(input_.size()));
    if (level_ < Level::cancels) return;
    model_.time_passes(30min);
    pass_time(30min);
  }

  const Level level_;
  const Shape shape_;
  const bool stops_slowly_ = level_ >= Level::stops && explorer::draw(4) == 3;
  std::array<JobPlan, kMostJobs + 1> plans_;
  std::uint32_t stopping_report_ = 0;
  std::uint32_t throwing_report_ = 0;
  std::uint32_t reports_ = 0;
  Model model_{shape_};
  api::Jobs input_{static_cast<std::size_t>(shape_.input_capacity)};
  const std::stop_source stop_;
  const std::stop_source hurry_;
  Gate gate_;
  Counter closes_;
  Cast cast_{[this] { on_quiet(); }};
};

}  // namespace

SCHEDULED_TEST(Drain, AnyMixOfJobs) { Scenario(Level::closes).play(); }
SCHEDULED_TEST(Drain, AnyMixWithAStop) { Scenario(Level::stops).play(); }
SCHEDULED_TEST(Drain, AnyMixWithCancels) { Scenario(Level::cancels).play(); }
SCHEDULED_TEST(Drain, AnyMixWithAThrowingReport) { Scenario(Level::report_throws).play(); }
