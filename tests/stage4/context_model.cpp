// X1-X4 as a sequential model.
#include "stage4/context_model.hpp"

#include "model/judge.hpp"

namespace context_model {
namespace {

using namespace model;

// The cause is set in one move and the token stops in another, as X2 allows.
struct ContextState {
  Answer cause = Answer::none;
  bool stopped = false;
  bool begun = false;
  bool cancelling = false;
  bool parent_stopped = false;
  bool may_expire = false;
  bool must_expire = false;
};

struct ContextRules : Rules<Op, ContextState> {
  Timeout timeout;

  // The constructor is late if it must return with the token stopped.
  bool on_begin(const Call<Op>& call, State& state) const {
    if (call.op == Op::cancel || call.op == Op::destroy) state.cancelling = true;
    if (call.op != Op::construct) return false;
    state.begun = true;
    state.may_expire = timeout == Timeout::past && !state.parent_stopped;
    return timeout == Timeout::past || state.parent_stopped;
  }

  void act(const Call<Op>& call, bool late, State state, Moves<State>& moves) const {
    switch (call.op) {
      case Op::read_token: return moves.must_return(truth(state.stopped), state);
      case Op::read_cause: return moves.must_return({state.cause}, state);
      case Op::construct:
        if (late && !state.stopped) return;
        break;
      case Op::cancel:
      case Op::destroy:
      case Op::callback_runs:
        if (!state.stopped) return;
        break;
      case Op::stop_parent: state.parent_stopped = true; break;
      case Op::deadline_passes: state.may_expire = true; break;
      case Op::deadline_is_long_past: state.may_expire = state.must_expire = true; break;
    }
    moves.must_return({}, state);
  }

  void background(State state, Moves<State>& moves) const {
    if (!state.begun || state.stopped) return;
    if (state.cause != Answer::none) {
      state.stopped = true;
      return moves.must(state);
    }
    state.cause = Answer::cancelled;
    if (state.cancelling || state.parent_stopped) moves.must(state);
    state.cause = Answer::deadline_exceeded;
    if (state.may_expire) state.must_expire ? moves.must(state) : moves.may(state);
  }

  std::string describe(const Call<Op>& call) const {
    switch (call.op) {
      case Op::construct:
        return timeout == Timeout::none    ? "Context(parent)"
               : timeout == Timeout::ahead ? "Context(parent, 1h)"
                                           : "Context(parent, 0s)";
      case Op::cancel: return "cancel()";
      case Op::stop_parent: return "request_stop(parent)";
      case Op::read_token: return "token().stop_requested()";
      case Op::read_cause: return "cause()";
      case Op::destroy: return "~Context()";
      case Op::callback_runs: return "a stop callback runs";
      case Op::deadline_passes: return "the deadline comes";
      case Op::deadline_is_long_past: return "the deadline is long past";
    }
    return "";
  }

  const char* rule(const Call<Op>& call, Reply /*wrong*/) const {
    if (call.op == Op::read_cause) return "X2";
    if (call.op == Op::destroy) return "X4";
    return call.op == Op::cancel ? "X3" : "X1";
  }
};

}  // namespace

std::unique_ptr<Referee<Op>> make_referee(Timeout timeout) {
  return model::make_referee(ContextRules{{}, timeout});
}

}  // namespace context_model
