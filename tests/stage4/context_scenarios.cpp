// Random mixes of everything that can stop a Context or look at it, judged by its model.
#include "model/cast.hpp"
#include "stage4/context_api.hpp"
#include "stage4/context_model.hpp"
#include "support/testing.hpp"

using namespace model;
using namespace support;
using context_model::Op;
using context_model::Timeout;

namespace {

class Scenario {
 public:
  explicit Scenario(Timeout timeout) : timeout_(timeout) {}

  void play() {
    if (explorer::draw(5) == 4) cast_.start({[this] { stop_parent(); }}, Role::bystander);
    referee_->watch({Op::construct}, [this] { construct(); });
    token_ = context_->token();
    const bool callback_cancels = explorer::draw(2) == 1;
    if (maybe("registers a stop callback")) {
      callback_.emplace(token_, [this, callback_cancels] { on_stop(callback_cancels); });
    }
    if (timeout_ == Timeout::ahead && explorer::draw(2) == 1) cast_.settle();
    cast_.improvise(3, 2,
                    {{4, [this] { return [this] { look(); }; }},
                     {2, [this] { return [this] { read_cause(); }; }},
                     {2, [this] { return [this] { cancel(), read_token(); }; }},
                     {1, [this] { return [this] { stop_parent(); }; }}});
    cast_.finish_callers({});
    maybe("lets everything come to rest") ? end_calmly() : end_in_a_race();
    referee_->watch({Op::destroy}, [this] { delete context_; });
    if (token_ != std::stop_token()) read_token();
    cast_.finish_everyone({});
  }

 private:
  void construct() {
    const std::stop_token parent = parent_.get_token();
    context_ = timeout_ == Timeout::none
                   ? new api::Context(parent)
                   : new api::Context(parent, timeout_ == Timeout::ahead ? 1h : 0h);
  }

  // The first quiet moment brings the deadline, so that paused calls race with the timer.
  void on_quiet() {
    referee_->quiet();
    if (timeout_ == Timeout::ahead) pass_an_hour();
  }

  void pass_an_hour() {
    referee_->observe({hours_++ == 0 ? Op::deadline_passes : Op::deadline_is_long_past});
    pass_time(1h);
  }

  void end_calmly() {
    for (int i = 0; i < (timeout_ == Timeout::ahead ? 3 : 1); ++i) cast_.settle();
    look();
  }

  void end_in_a_race() {
    // A callback on another thread must not call a context that is being destroyed.
    callback_.reset();
    // A token would keep the stop state alive, and so hide a use of a destroyed source.
    if (explorer::draw(2) == 1) token_ = {};
    if (timeout_ == Timeout::ahead && explorer::draw(2) == 1) cast_.settle();
    if (explorer::draw(2) == 1) cast_.start({[this] { stop_parent(); }}, Role::bystander);
  }

  void on_stop(bool cancels) {
    referee_->observe({Op::callback_runs});
    if (stops_slowly_) explorer::dawdle();
    read_cause();
    if (cancels) cancel();
  }

  void look() { read_token(), read_cause(); }

  void read_token() {
    referee_->watch({Op::read_token}, [this] { return truth(token_.stop_requested()); });
  }
  void read_cause() {
    referee_->watch({Op::read_cause}, [this] { return reply_of(context_->cause()); });
  }
  void cancel() {
    referee_->watch({Op::cancel}, [this] { context_->cancel(); });
  }
  void stop_parent() {
    referee_->watch({Op::stop_parent}, [this] { request_stop(parent_, stops_slowly_); });
  }

  const Timeout timeout_;
  const std::unique_ptr<Referee<Op>> referee_ = context_model::make_referee(timeout_);
  const bool stops_slowly_ = explorer::draw(2) == 1;
  const std::stop_source parent_;
  api::Context* context_ = nullptr;
  std::stop_token token_;
  std::optional<std::stop_callback<std::function<void()>>> callback_;
  int hours_ = 0;
  Cast cast_{[this] { on_quiet(); }};
};

}  // namespace

SCHEDULED_TEST(Context, AnyMixOfCalls) { Scenario(Timeout::none).play(); }

SCHEDULED_TEST(Context, AnyMixWithATimeOut) {
  Scenario(explorer::draw(6) == 5 ? Timeout::past : Timeout::ahead).play();
}
