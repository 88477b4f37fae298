// Random batches, with errors, slow calls and a stop at any moment, judged by run_pool's model.
#include "model/cast.hpp"
#include "stage2/run_pool_api.hpp"
#include "stage2/run_pool_model.hpp"
#include "support/testing.hpp"

using namespace model;
using namespace support;
using run_pool_model::Op;

namespace {

class Scenario {
 public:
  void play() {
    for (Conduct& conduct : conducts_) {
      constexpr std::array kPaces = {Pace::quick, Pace::quick,       Pace::quick,
                                     Pace::quick, Pace::gated,       Pace::gated,
                                     Pace::gated, Pace::awaits_stop, Pace::stops};
      conduct = {kPaces[explorer::draw(kPaces.size())], explorer::draw(4) == 3};
    }
    const Action open_gate = [this] { gate_.open(); };
    const Action stop = [this] { request_stop(); };
    cast_.improvise(1, 2, {{1, [&] { return open_gate; }}, {1, [&] { return stop; }}});
    cast_.start({[this] { referee_->watch({Op::run}, [this] { return run(); }); }});
    cast_.finish_everyone({open_gate, stop});
    EXPECT_LE(threads_started(), static_cast<std::size_t>(limit_));
  }

 private:
  enum class Pace { quick, gated, awaits_stop, stops };
  struct Conduct {
    Pace pace;
    bool throws;
  };

  Reply run() {
    Numbers inputs;
    for (int input = 1; input <= inputs_; ++input) inputs.push_back(input);
    const auto call = [this](int input, const std::stop_token& stop) {
      return process(input, stop);
    };
    try {
      const Numbers outputs = api::run_pool(inputs, limit_, call, source_.get_token());
      EXPECT_EQ(outputs, inputs);
      return {Answer::ok};
    } catch (const Oddity& oddity) {
      return {Answer::threw, static_cast<std::int8_t>(oddity.number)};
    } catch (const workerpool::Cancelled&) {
      return {Answer::cancelled};
    }
  }

  int process(int input, const std::stop_token& stop) {
    EXPECT_TRUE(input >= 1 && input <= inputs_) << "process was given something that is no input.";
    const Conduct conduct = conducts_[input - 1];
    referee_->observe({Op::call_starts, input, explorer::this_thread()});
    if (conduct.pace == Pace::gated) gate_.wait();
    if (conduct.pace == Pace::stops) request_stop();
    if (conduct.pace == Pace::awaits_stop) {
      referee_->watch({Op::await_stop, input}, [&] { wait_for_stop(stop); });
    }
    referee_->watch({Op::check_token, input}, [&] { return truth(stop.stop_requested()); });
    referee_->watch({Op::check_callers_token, input},
                    [&] { return truth(source_.stop_requested()); });
    referee_->observe({conduct.throws ? Op::call_throws : Op::call_returns, input});
    if (conduct.throws) throw_number(input);
    return input;
  }

  // Once only: a second call would return before the first has run the callbacks.
  void request_stop() {
    if (stops_.add() > 1) return;
    referee_->watch({Op::request_stop}, [this] { support::request_stop(source_, stops_slowly_); });
  }

  const int inputs_ = any_of("inputs", {1, 2, 3, 4, 6, 0});
  const int limit_ = any_of("limit", {1, 2, 2, 3});
  const std::unique_ptr<Referee<Op>> referee_ = run_pool_model::make_referee(inputs_, limit_);
  const bool stops_slowly_ = explorer::draw(2) == 1;
  const std::stop_source source_;
  std::array<Conduct, 6> conducts_{};
  Gate gate_;
  Counter stops_;
  Cast cast_{[this] { referee_->quiet(); }};
};

}  // namespace

SCHEDULED_TEST(RunPool, AnyBatch) { Scenario().play(); }
