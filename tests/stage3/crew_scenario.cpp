#include "stage3/crew_scenario.hpp"

#include "model/cast.hpp"
#include "stage3/jobs.hpp"

namespace crew_model {
namespace {

using namespace model;
using namespace support;

class Scenario {
 public:
  Scenario(Crew& crew, const Shape& shape, Endings endings)
      : crew_(crew), shape_(shape), stops_(endings == Endings::any ? 1 : 0) {}

  void play() {
    for (Conduct& conduct : conducts_) conduct = draw_conduct();
    for (std::uint32_t n = explorer::draw(shape_.job_capacity + 1); n > 0; --n) submit();
    // The parent's stop needs no object, so it may land in the constructor or the destructor.
    if (stops_ * explorer::draw(5) == 4) start_stopper();
    crew_.create(
        shape_.workers, [this](int job, const std::stop_token& stop) { return process(job, stop); },
        parent_.get_token());
    const bool is_full = explorer::draw(3) == 2;
    if (is_full) leave_a_submit_waiting();
    cast_.improvise(3, 2,
                    {{is_full ? 1U : 8U, always(&Scenario::submit)},
                     {4, always(&Scenario::receive)},
                     {is_full ? 5U : 3U, always(&Scenario::end_input)},
                     {1, always(&Scenario::open_gate)},
                     {stops_, always(&Scenario::stop_parent)},
                     {stops_ * pool_only_ * 2, always(&Scenario::cancel)}});
    if (stops_ * explorer::draw(3) == 0) {
      end_gently();
    } else {
      end_abruptly();
    }
    if (stops_ * explorer::draw(4) == 3) start_stopper();
    cast_.start({[this] { referee_->watch({Op::destroy}, [this] { crew_.destroy(); }); }});
    cast_.finish_everyone({action(&Scenario::open_gate)});
  }

 private:
  enum class Deed { nothing, awaits_stop, ends_input, cancels, submits };
  struct Conduct {
    bool gated;
    Deed deed;
    bool throws;
  };

  Conduct draw_conduct() const {
    const bool gated = explorer::draw(3) == 2;
    const std::uint32_t lot = explorer::draw(12);
    Deed deed = Deed::nothing;
    if (lot * stops_ >= 10) deed = Deed::awaits_stop;
    if (lot * pool_only_ == 9) deed = Deed::ends_input;
    if (lot * pool_only_ * stops_ == 8) deed = Deed::cancels;
    if (lot * pool_only_ == 7) deed = Deed::submits;
    return {gated, deed, explorer::draw(6) == 5};
  }

  Action action(void (Scenario::*call)()) {
    return [this, call] { (this->*call)(); };
  }
  std::function<Action()> always(void (Scenario::*call)()) {
    return [this, call] { return action(call); };
  }

  void leave_a_submit_waiting() {
    cast_.start(Script(shape_.workers + 1, action(&Scenario::submit)));
    cast_.settle();
  }

  void start_stopper() {
    Script script{action(&Scenario::stop_parent)};
    if (explorer::draw(3) == 2) script.insert(script.begin(), [this] { cast_.pause(); });
    cast_.start(std::move(script), Role::bystander);
  }

  // Every accepted job must give its result, and then the results must close.
  void end_gently() {
    Script remedies{action(&Scenario::open_gate), action(&Scenario::read_to_the_end),
                    action(&Scenario::end_input), action(&Scenario::stop_parent)};
    std::swap(remedies[0], remedies[explorer::draw(3)]);
    cast_.finish_callers(remedies);
    cast_.start({action(&Scenario::end_input), action(&Scenario::read_to_the_end)});
    cast_.finish_callers({action(&Scenario::open_gate), action(&Scenario::stop_parent)});
  }

  void end_abruptly() {
    const bool cancels = pool_only_ * explorer::draw(2) == 1;
    cast_.finish_callers({action(cancels ? &Scenario::cancel : &Scenario::stop_parent),
                          action(&Scenario::open_gate), action(&Scenario::end_input)});
    if (maybe("lets everything come to rest")) cast_.settle();
  }

  void submit() {
    const int number = jobs_.add();
    if (number > kMostJobs) return;
    referee_->watch({Op::submit, number}, [&] { return reply_of(crew_.submit(job(number))); });
  }

  bool receive_one() {
    const Reply reply = referee_->watch({Op::receive}, [this] {
      const std::optional<api::Result> result = crew_.receive();
      if (!result) return Reply{Answer::nothing};
      const int number = checked_number(*result);
      EXPECT_EQ(static_cast<bool>(result->error), conduct_of(number).throws);
      return value(number);
    });
    return reply.answer == Answer::value;
  }

  void receive() { receive_one(); }

  void read_to_the_end() {
    while (receive_one()) continue;
  }

  void end_input() {
    if (pool_only_ == 0 && closes_.add() > 1) return;
    referee_->watch({Op::end_input}, [this] { crew_.end_input(); });
  }

  // Once only: a second call would return before the first has run the callbacks.
  void stop_parent() {
    if (parent_stops_.add() > 1) return;
    referee_->watch({Op::stop_parent}, [this] { request_stop(parent_, stops_slowly_); });
  }

  void cancel() {
    referee_->watch({Op::cancel}, [this] { crew_.cancel(); });
  }

  void open_gate() {
    explorer::note("opens the gate");
    gate_.open();
  }

  Conduct conduct_of(int job) const {
    EXPECT_TRUE(job >= 1 && job <= kMostJobs) << "This job was never submitted.";
    return conducts_[job % conducts_.size()];
  }

  int process(int job, const std::stop_token& stop) {
    const Conduct conduct = conduct_of(job);
    referee_->observe({Op::job_starts, job});
    if (conduct.gated) gate_.wait();
    if (conduct.deed == Deed::ends_input) end_input();
    if (conduct.deed == Deed::cancels) cancel();
    if (conduct.deed == Deed::submits) submit();
    if (conduct.deed == Deed::awaits_stop) {
      referee_->watch({Op::await_stop, job}, [&] { wait_for_stop(stop); });
    }
    referee_->watch({Op::check_token, job}, [&] { return truth(stop.stop_requested()); });
    referee_->observe({Op::job_ends, job});
    if (conduct.throws) throw_number(job);
    return job * 10;
  }

  Crew& crew_;
  const Shape shape_;
  // 1 or 0: as factors, these switch choices off without changing how many draws are made.
  const std::uint32_t stops_;
  const std::uint32_t pool_only_ = shape_.kind == Kind::pool ? 1 : 0;
  const std::unique_ptr<Referee<Op>> referee_ = make_referee(shape_);
  const bool stops_slowly_ = explorer::draw(2) == 1;
  const std::stop_source parent_;
  std::array<Conduct, 4> conducts_{};
  Gate gate_;
  Counter jobs_;
  Counter closes_;
  Counter parent_stops_;
  Cast cast_{[this] { referee_->quiet(); }};
};

}  // namespace

void play_scenario(Crew& crew, const Shape& shape, Endings endings) {
  Scenario(crew, shape, endings).play();
}

}  // namespace crew_model
