// E1-E7 as a sequential model.
#include "stage6/elastic_pool_model.hpp"

#include "model/judge.hpp"

namespace elastic_pool_model {
namespace {

using namespace model;

enum class Phase : std::uint8_t { idle, has_taken, running, has_error };

struct Worker {
  Phase phase = Phase::idle;
  std::uint8_t job = 0;
};

// Stopping may take a moment to spread. What it permits holds from the moment that a call begins;
// what it demands holds once somebody has seen it.
struct PoolState {
  Queue queued;
  std::array<Worker, kMostWorkers + 1> workers{};
  Set serving;  // added, and not removed
  Set stopped_tokens;
  bool stop_called = false;
  bool refuses_workers = false;
  bool closed = false;

  void close() { refuses_workers = closed = true; }

  bool has_drained() const {
    const auto is_idle = [](const Worker& worker) { return worker.phase == Phase::idle; };
    return std::all_of(workers.begin(), workers.end(), is_idle) &&
           (queued.empty() || serving.empty());
  }
};

struct PoolRules : Rules<Op, PoolState> {
  int capacity;

  // A delegate is late if its token was stopped beforehand.
  bool on_begin(const Call<Op>& call, State& state) const {
    if (call.op == Op::request_stop || call.op == Op::stop || call.op == Op::destroy) {
      state.stop_called = true;
    }
    return call.op == Op::delegate && state.stopped_tokens.has(call.token);
  }

  void act(const Call<Op>& call, bool late, State state, Moves<State>& moves) const {
    switch (call.op) {
      case Op::add:
      case Op::add_that_may_fail: return add(call, state, moves);
      case Op::remove: return remove(call.item, state, moves);
      case Op::delegate: return delegate(call, late, state, moves);
      case Op::job_starts:
        if (state.workers.at(call.token).job != call.item) return;
        return advance(call.item, Phase::has_taken, Phase::running, state, moves);
      case Op::job_throws:
        return advance(call.item, Phase::running, Phase::has_error, state, moves);
      case Op::handler_starts:
        return advance(call.item, Phase::has_error, Phase::running, state, moves);
      case Op::job_ends: return advance(call.item, Phase::running, Phase::idle, state, moves);
      case Op::stop_token: state.stopped_tokens.add(call.token); break;
      case Op::request_stop: state.close(); break;
      case Op::stop: return stop(value(state.queued.size()), state, moves);
      case Op::stop_in_job: return moves.must_return({Answer::threw}, state);
      case Op::destroy: return stop({}, state, moves);
    }
    moves.must_return({}, state);
  }

  static void add(const Call<Op>& call, const State& state, Moves<State>& moves) {
    if (call.op == Op::add_that_may_fail) moves.may_return({Answer::threw}, state);
    if (state.stop_called) {
      State next = state;
      next.refuses_workers = true;
      moves.must_return({Answer::nothing}, next);
    }
    if (state.refuses_workers) return;
    State next = state;
    next.serving.add(call.item);
    moves.must_return({}, next);
  }

  static void remove(int worker, State state, Moves<State>& moves) {
    const bool was_serving = state.serving.has(worker);
    state.serving.remove(worker);
    moves.must_return(truth(was_serving), state);
    if (state.stop_called) moves.may_return(truth(!was_serving), state);
  }

  void delegate(const Call<Op>& call, bool late, State state, Moves<State>& moves) const {
    if (state.closed) return moves.must_return({Answer::closed}, state);
    if (state.stopped_tokens.has(call.token)) moves.must_return({Answer::cancelled}, state);
    if (late || state.queued.size() >= capacity) return;
    state.queued.push(call.item);
    moves.must_return({Answer::ok}, state);
  }

  static void advance(int job, Phase from, Phase to, State state, Moves<State>& moves) {
    for (Worker& worker : state.workers) {
      if (worker.job != job || worker.phase != from) continue;
      worker = to == Phase::idle ? Worker{} : Worker{to, worker.job};
      return moves.must_return({}, state);
    }
  }

  static void stop(Reply reply, State state, Moves<State>& moves) {
    if (!state.closed) {
      state.close();
      moves.must(state);
    } else if (state.has_drained()) {
      moves.must_return(reply, state);
    }
  }

  void background(const State& state, Moves<State>& moves) const {
    for (int worker = 1; worker <= kMostWorkers && !state.queued.empty(); ++worker) {
      if (!state.serving.has(worker) || state.workers[worker].phase != Phase::idle) continue;
      State next = state;
      next.workers[worker] = {Phase::has_taken, static_cast<std::uint8_t>(next.queued.pop())};
      moves.must(next);
    }
  }

  std::optional<Objection> owed(const State& state) const {
    for (const Worker& worker : state.workers) {
      const auto job = [&] { return "Job " + std::to_string(worker.job); };
      if (worker.phase == Phase::has_taken) {
        return Objection{"E1", job() + " has not started, though a worker is idle."};
      }
      if (worker.phase == Phase::has_error) {
        return Objection{"E7", job() + " threw, but the handler has not been called."};
      }
    }
    return std::nullopt;
  }

  std::string describe(const Call<Op>& call) const {
    const std::string job = "job " + std::to_string(call.item);
    const std::string worker = "worker " + std::to_string(call.item);
    const std::string token = call.token == 1 ? "token A" : "token B";
    switch (call.op) {
      case Op::add:
      case Op::add_that_may_fail: return "add_worker(" + worker + ")";
      case Op::remove: return "remove_worker(" + worker + ")";
      case Op::delegate: return "delegate(" + job + (call.token != 0 ? ", " + token : "") + ")";
      case Op::job_starts: return job + " starts on worker " + std::to_string(call.token);
      case Op::job_throws: return job + " throws";
      case Op::handler_starts: return "the handler gets the error of " + job;
      case Op::job_ends: return job + " ends";
      case Op::stop_token: return "request_stop(" + token + ")";
      case Op::request_stop: return "request_stop()";
      case Op::stop: return "stop()";
      case Op::stop_in_job: return "stop() in a job";
      case Op::destroy: return "~ElasticPool()";
    }
    return "";
  }

  const char* rule(const Call<Op>& call, Reply wrong) const {
    switch (call.op) {
      case Op::add:
      case Op::add_that_may_fail: return "E2";
      case Op::remove: return "E3";
      case Op::job_throws:
      case Op::handler_starts: return "E7";
      case Op::request_stop:
      case Op::stop_in_job: return "E6";
      case Op::stop: return wrong.answer == Answer::threw ? "E6" : "E4";
      case Op::destroy: return "E4";
      default: return "E1";
    }
  }
};

}  // namespace

std::unique_ptr<Referee<Op>> make_referee(int capacity) {
  return model::make_referee(PoolRules{{}, capacity});
}

}  // namespace elastic_pool_model
