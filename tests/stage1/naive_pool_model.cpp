// N1-N4 as a sequential model.
#include "stage1/naive_pool_model.hpp"

#include "model/judge.hpp"

namespace naive_pool_model {
namespace {

using namespace model;

struct PoolState {
  Queue queued;
  Set taken;  // by a worker that has yet to start it
  Set running;
  bool destroying = false;

  int busy() const { return taken.size() + running.size(); }
};

struct NaivePoolRules : Rules<Op, PoolState> {
  int workers;

  bool on_begin(const Call<Op>& call, State& state) const {
    if (call.op == Op::destroy) state.destroying = true;
    return false;
  }

  void act(const Call<Op>& call, bool /*late*/, State state, Moves<State>& moves) const {
    switch (call.op) {
      case Op::submit: state.queued.push(call.item); break;
      case Op::wait_idle:
      case Op::destroy:
        if (!state.queued.empty() || state.busy() > 0) return;
        break;
      case Op::job_starts:
        if (!state.taken.has(call.item)) return;
        state.taken.remove(call.item);
        state.running.add(call.item);
        break;
      case Op::job_ends: state.running.remove(call.item); break;
    }
    moves.must_return({}, state);
  }

  void background(State state, Moves<State>& moves) const {
    if (state.queued.empty() || state.busy() == workers) return;
    // During destruction one worker is enough.
    const bool required = !state.destroying || state.busy() == 0;
    state.taken.add(state.queued.pop());
    required ? moves.must(state) : moves.may(state);
  }

  std::optional<Objection> owed(const State& state) const {
    if (state.taken.empty()) return std::nullopt;
    return Objection{state.destroying ? "N4" : "N1",
                     "Job " + std::to_string(state.taken.lowest()) +
                         " has not started, though it is next and a worker is free."};
  }

  std::string describe(const Call<Op>& call) const {
    const std::string job = "job " + std::to_string(call.item);
    switch (call.op) {
      case Op::submit: return "submit(" + job + ")";
      case Op::wait_idle: return "wait_idle()";
      case Op::destroy: return "~NaivePool()";
      case Op::job_starts: return job + " starts";
      case Op::job_ends: return job + " ends";
    }
    return "";
  }

  const char* rule(const Call<Op>& call, Reply /*wrong*/) const {
    if (call.op == Op::wait_idle) return "N3";
    return call.op == Op::destroy ? "N4" : "N2";
  }
};

}  // namespace

std::unique_ptr<Referee<Op>> make_referee(int workers) {
  return model::make_referee(NaivePoolRules{{}, workers});
}

}  // namespace naive_pool_model
