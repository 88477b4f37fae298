// C1-C6 as a sequential model.
#include "stage2/channel_model.hpp"

#include "model/judge.hpp"

namespace channel_model {
namespace {

using namespace model;

struct ChannelState {
  Queue buffer;
  Set offered;  // at capacity 0, by senders that still wait
  Set taken;    // from a sender that has yet to learn of it
  Set stopped;  // tokens
  std::uint8_t closes_under_way = 0;
  bool closed = false;
};

struct ChannelRules : Rules<Op, ChannelState> {
  int capacity;

  // A call is late if its token was stopped beforehand.
  bool on_begin(const Call<Op>& call, State& state) const {
    const bool late = call.op != Op::request_stop && state.stopped.has(call.token);
    if (call.op == Op::send && capacity == 0 && !late) state.offered.add(call.item);
    if (call.op == Op::close) ++state.closes_under_way;
    return late;
  }

  void act(const Call<Op>& call, bool late, State state, Moves<State>& moves) const {
    switch (call.op) {
      case Op::send: return send(call, late, state, moves);
      case Op::receive: return receive(call, late, state, moves);
      case Op::size: return moves.must_return(value(state.buffer.size()), state);
      case Op::close: {
        // It may have lost to a close that has yet to take effect.
        if (--state.closes_under_way > 0) moves.may_return({Answer::threw}, state);
        const bool again = std::exchange(state.closed, true);
        return moves.must_return({again ? Answer::threw : Answer::done}, state);
      }
      case Op::request_stop: state.stopped.add(call.token); return moves.must_return({}, state);
    }
  }

  void send(const Call<Op>& call, bool late, State state, Moves<State>& moves) const {
    if (state.taken.has(call.item)) {
      state.taken.remove(call.item);
      return moves.must_return({Answer::ok}, state);
    }
    state.offered.remove(call.item);
    if (state.closed) return moves.must_return({Answer::closed}, state);
    if (state.stopped.has(call.token)) moves.must_return({Answer::cancelled}, state);
    if (late || state.buffer.size() >= capacity) return;
    state.buffer.push(call.item);
    moves.must_return({Answer::ok}, state);
  }

  static void receive(const Call<Op>& call, bool late, const State& state, Moves<State>& moves) {
    if (state.stopped.has(call.token) || (state.closed && state.buffer.empty())) {
      moves.must_return({Answer::nothing}, state);
    }
    if (late) return;
    if (!state.buffer.empty()) {
      State next = state;
      const int oldest = next.buffer.pop();
      moves.must_return(value(oldest), next);
    }
    // Any of them: the order in which waiting senders are served is left open.
    for (int item = 0; item < kMostValues && !state.closed; ++item) {
      if (!state.offered.has(item)) continue;
      State next = state;
      next.offered.remove(item);
      next.taken.add(item);
      moves.must_return(value(item), next);
    }
  }

  std::string describe(const Call<Op>& call) const {
    const std::string token = call.token == 1 ? "token A" : "token B";
    switch (call.op) {
      case Op::send:
        return "send(" + std::to_string(call.item) + (call.token != 0 ? ", " + token : "") + ")";
      case Op::receive: return "receive(" + (call.token != 0 ? token : "") + ")";
      case Op::close: return "close()";
      case Op::size: return "size()";
      case Op::request_stop: return "request_stop(" + token + ")";
    }
    return "";
  }

  const char* rule(const Call<Op>& call, Reply wrong) const {
    if (call.op == Op::close) return "C5";
    if (call.op == Op::size) return "C2";
    if (call.op == Op::request_stop || wrong.answer == Answer::cancelled) return "C6";
    if (wrong.answer == Answer::closed || wrong.answer == Answer::nothing) return "C3";
    if (wrong.answer == Answer::waiting && call.token != 0) return "C6";
    return call.op == Op::send ? "C2" : "C1";
  }
};

}  // namespace

std::unique_ptr<Referee<Op>> make_referee(int capacity) {
  return model::make_referee(ChannelRules{{}, capacity});
}

}  // namespace channel_model
