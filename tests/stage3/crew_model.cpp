// W1-W3, S1-S4 and P1-P4 as a sequential model.
#include "stage3/crew_model.hpp"

#include "model/judge.hpp"

namespace crew_model {
namespace {

using namespace model;

// The rules let a stop take a moment to spread. What it permits holds from the moment that it
// begins; what it demands holds once the call has returned, or once everything has come to rest.
struct CrewState {
  Queue queued;
  Set taken;  // by a worker that has yet to start it
  Set running;
  Set unread;  // its worker waits for a reader
  bool ending_input = false;
  bool input_ended = false;
  bool stop_begun = false;
  bool stop_returned = false;
  bool stop_has_spread = false;
  bool results_closed = false;

  int busy() const { return taken.size() + running.size() + unread.size(); }
};

struct CrewRules : Rules<Op, CrewState> {
  Shape shape;

  bool is_pool() const { return shape.kind == Kind::pool; }

  bool can_take(const State& state) const {
    return state.busy() < shape.workers && !state.stop_has_spread && !state.results_closed;
  }

  // A submit is late if a stop had returned before it.
  bool on_begin(const Call<Op>& call, State& state) const {
    // A pool's destructor may shut it down as well.
    if (call.op == Op::end_input || call.op == Op::destroy) state.ending_input = true;
    if (call.op == Op::stop_parent || call.op == Op::cancel || call.op == Op::destroy) {
      state.stop_begun = true;
    }
    return is_pool() && call.op == Op::submit && state.stop_returned;
  }

  void on_return(const Call<Op>& call, State& state) const {
    if (call.op == Op::stop_parent || call.op == Op::cancel) state.stop_returned = true;
  }

  void act(const Call<Op>& call, bool late, State state, Moves<State>& moves) const {
    switch (call.op) {
      case Op::submit: return submit(call.item, late, state, moves);
      case Op::receive: return receive(state, moves);
      case Op::end_input: state.input_ended = true; break;
      case Op::stop_parent:
      case Op::cancel: break;
      case Op::destroy:
        if (!state.results_closed) return;
        break;
      case Op::job_starts:
        if (!state.taken.has(call.item)) return;
        state.taken.remove(call.item);
        state.running.add(call.item);
        break;
      case Op::job_ends:
        state.running.remove(call.item);
        state.unread.add(call.item);
        break;
      case Op::check_token:
        if (state.stop_begun) moves.must_return(truth(true), state);
        if (!state.stop_has_spread) moves.must_return(truth(false), state);
        return;
      case Op::await_stop:
        if (!state.stop_begun) return;
        break;
    }
    moves.must_return({}, state);
  }

  void submit(int job, bool late, State state, Moves<State>& moves) const {
    if (state.input_ended) return moves.must_return({Answer::closed}, state);
    if (is_pool()) {
      if (state.stop_begun) moves.must_return({Answer::cancelled}, state);
      // P3 does not say what a submit returns that was already waiting at the cancel.
      if (state.ending_input || (state.stop_begun && !late)) {
        moves.may_return({Answer::closed}, state);
      }
      if (late) return;
    }
    if (state.queued.size() < shape.job_capacity) {
      state.queued.push(job);
    } else if (shape.job_capacity == 0 && can_take(state)) {
      state.taken.add(job);
    } else {
      return;
    }
    moves.must_return({Answer::ok}, state);
  }

  static void receive(const State& state, Moves<State>& moves) {
    if (state.results_closed) moves.must_return({Answer::nothing}, state);
    for (int job = 1; job <= kMostJobs; ++job) {
      if (!state.unread.has(job)) continue;
      State next = state;
      next.unread.remove(job);
      moves.must_return(value(job), next);
    }
  }

  void background(const State& state, Moves<State>& moves) const {
    const auto must = [&](auto change) {
      State next = state;
      change(next);
      moves.must(next);
    };
    if (!state.queued.empty() && can_take(state)) {
      must([](State& next) { next.taken.add(next.queued.pop()); });
    }
    const bool out_of_work = state.stop_begun || (state.input_ended && state.queued.empty());
    if (out_of_work && state.busy() == 0 && !state.results_closed) {
      must([](State& next) { next.results_closed = true; });
    }
    if (!state.stop_begun) return;
    if (!state.stop_has_spread) must([](State& next) { next.stop_has_spread = true; });
    for (int job = 1; job <= kMostJobs; ++job) {
      if (!state.taken.has(job) && !state.unread.has(job)) continue;
      must([job](State& next) { next.taken.remove(job), next.unread.remove(job); });
    }
  }

  std::optional<Objection> owed(const State& state) const {
    if (state.taken.empty()) return std::nullopt;
    return Objection{by_kind("W1", "S1", "P1"), "Job " + std::to_string(state.taken.lowest()) +
                                                    " has not started, though a worker is free."};
  }

  const char* by_kind(const char* workers, const char* supervisor, const char* pool) const {
    return shape.kind == Kind::workers ? workers : is_pool() ? pool : supervisor;
  }

  std::string describe(const Call<Op>& call) const {
    const std::string job = "job " + std::to_string(call.item);
    switch (call.op) {
      case Op::submit: return (is_pool() ? "submit(" : "jobs.send(") + job + ")";
      case Op::end_input: return is_pool() ? "shutdown()" : "jobs.close()";
      case Op::stop_parent: return is_pool() ? "request_stop(parent)" : "request_stop()";
      case Op::cancel: return "cancel()";
      case Op::receive: return "results().receive()";
      case Op::destroy: return by_kind("stop and join", "~Supervisor()", "~Pool()");
      case Op::job_starts: return job + " starts";
      case Op::job_ends: return job + " ends";
      case Op::check_token: return "stop_requested() in " + job;
      case Op::await_stop: return "wait_for_stop() in " + job;
    }
    return "";
  }

  const char* rule(const Call<Op>& call, Reply wrong) const {
    switch (call.op) {
      case Op::submit: return by_kind("W1", "S1", wrong.answer == Answer::cancelled ? "P3" : "P1");
      case Op::end_input:
      case Op::receive: return by_kind("W1", "S2", "P2");
      case Op::destroy: return by_kind("W3", "S4", "P4");
      case Op::job_starts:
      case Op::job_ends: return by_kind("W1", "S1", "P1");
      case Op::check_token: return by_kind("W3", "S3", wrong.answer == Answer::yes ? "P2" : "P3");
      default: return by_kind("W3", "S3", "P3");
    }
  }
};

}  // namespace

std::unique_ptr<Referee<Op>> make_referee(const Shape& shape) {
  return model::make_referee(CrewRules{{}, shape});
}

}  // namespace crew_model
