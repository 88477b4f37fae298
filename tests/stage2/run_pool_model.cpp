// R1-R4 as a sequential model.
#include "stage2/run_pool_model.hpp"

#include "model/judge.hpp"

namespace run_pool_model {
namespace {

using namespace model;

struct BatchState {
  Set started;
  Set running;
  Set failed;
  Set workers_past_stop;  // have started their one further input
  bool begun = false;
  bool returned = false;
  bool stopped = false;
  bool stop_returned = false;
  bool stopped_beforehand = false;
  bool stop_has_spread = false;  // a linked token may stop a moment later
  bool stopped_before_last_return = false;
};

struct RunPoolRules : Rules<Op, BatchState> {
  int inputs;
  int limit;

  bool on_begin(const Call<Op>& call, State& state) const {
    if (call.op == Op::run) {
      state.begun = true;
      state.stopped_beforehand = state.stop_returned;
    }
    return false;
  }

  void on_return(const Call<Op>& call, State& state) const {
    if (call.op == Op::request_stop) state.stop_returned = true;
  }

  void act(const Call<Op>& call, bool /*late*/, State state, Moves<State>& moves) const {
    switch (call.op) {
      case Op::run: return finish(state, moves);
      case Op::request_stop: state.stopped = true; break;
      case Op::call_starts:
        if (!may_start(call, state)) return;
        state.started.add(call.item);
        state.running.add(call.item);
        if (state.stop_returned) state.workers_past_stop.add(call.token % Set::kItems);
        break;
      case Op::call_throws: state.failed.add(call.item); [[fallthrough]];
      case Op::call_returns:
        state.running.remove(call.item);
        state.stopped_before_last_return = state.stopped;
        break;
      case Op::check_token:
        if (state.stopped) moves.must_return(truth(true), state);
        if (!state.stop_has_spread) moves.must_return(truth(false), state);
        return;
      case Op::check_callers_token: return moves.must_return(truth(state.stopped), state);
      case Op::await_stop:
        if (!state.stopped) return;
        break;
    }
    moves.must_return({}, state);
  }

  bool may_start(const Call<Op>& call, const State& state) const {
    return !state.returned && !state.stopped_beforehand && !state.started.has(call.item) &&
           state.running.size() < limit && !state.workers_past_stop.has(call.token % Set::kItems);
  }

  void finish(State state, Moves<State>& moves) const {
    if (!state.running.empty()) return;
    state.returned = true;
    if (state.stopped) moves.must_return({Answer::cancelled}, state);
    if (state.stopped_beforehand || state.stopped_before_last_return) return;
    if (state.started.size() < inputs) return;
    const Reply first_error{Answer::threw, static_cast<std::int8_t>(state.failed.lowest())};
    moves.must_return(state.failed.empty() ? Reply{Answer::ok} : first_error, state);
  }

  void background(State state, Moves<State>& moves) const {
    if (state.stopped && !std::exchange(state.stop_has_spread, true)) moves.must(state);
  }

  std::optional<Objection> owed(const State& state) const {
    if (!state.begun || state.stopped || state.started.size() == inputs ||
        state.running.size() == limit) {
      return std::nullopt;
    }
    return Objection{"R2", "An input waits, though only " + std::to_string(state.running.size()) +
                               " of " + std::to_string(limit) + " calls are running."};
  }

  std::string describe(const Call<Op>& call) const {
    const std::string process = "process(" + std::to_string(call.item) + ")";
    switch (call.op) {
      case Op::run: return "run_pool()";
      case Op::request_stop: return "request_stop()";
      case Op::call_starts: return process + " starts";
      case Op::call_returns: return process + " returns";
      case Op::call_throws: return process + " throws";
      case Op::check_token: return "stop_requested() in " + process;
      case Op::check_callers_token: return "the caller's stop_requested() in " + process;
      case Op::await_stop: return "wait_for_stop() in " + process;
    }
    return "";
  }

  const char* rule(const Call<Op>& call, Reply wrong) const {
    return call.op == Op::run && wrong.answer == Answer::threw ? "R3" : "R4";
  }
};

}  // namespace

std::unique_ptr<Referee<Op>> make_referee(int inputs, int limit) {
  return model::make_referee(RunPoolRules{{}, inputs, limit});
}

}  // namespace run_pool_model
