// Checks a history against a model as it unfolds, by keeping every state that could explain it so
// far. This is a linearizability check (Herlihy and Wing, 1990), extended to calls that block.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <vector>

#include "explorer/explorer.hpp"
#include "model/rules.hpp"
#include "model/world_set.hpp"

namespace model {

template <class Model>
class Judge final : public Referee<typename Model::Op> {
  using Op = typename Model::Op;
  using State = typename Model::State;
  static constexpr int kMostOpenCalls = 14;

  struct Progress {
    Reply reply{Answer::waiting};  // set once the call has taken effect
    bool late = false;
  };

  struct World {
    State state;
    std::array<Progress, kMostOpenCalls> calls{};
  };

 public:
  explicit Judge(const Model& model) : model_(model) { worlds_.insert({model_.start()}); }

  void observe(const Call<Op>& event) override {
    const explorer::Unobserved bookkeeping;
    if (explorer::tracing()) explorer::note(model_.describe(event).c_str());
    if (!conclude(open(event), {})) {
      object({model_.rule(event, {}),
              "The rules do not allow this yet, or any more: " + model_.describe(event) + "."});
    }
  }

  void quiet() override {
    const explorer::Unobserved bookkeeping;
    explore_moves();
    std::optional<Objection> objection;
    scratch_.clear();
    for (const World& world : worlds_) {
      if (must_move(world)) continue;
      if (auto fault = unrest_in(world)) {
        if (!objection) objection = std::move(fault);
      } else {
        scratch_.insert(world);
      }
    }
    if (scratch_.empty()) object(objection.value());
    std::swap(worlds_, scratch_);
  }

 private:
  int begin(const Call<Op>& call) override {
    explorer::allow_switch();
    const explorer::Unobserved bookkeeping;
    if (explorer::tracing()) explorer::note(("calls " + model_.describe(call)).c_str());
    return open(call);
  }

  void end(int ticket, Reply reply) override {
    const explorer::Unobserved bookkeeping;
    const Call<Op> call = *open_calls_[ticket];
    const auto event = [&] { return model_.describe(call) + " " + describe(reply); };
    if (explorer::tracing()) explorer::note(event().c_str());
    if (!conclude(ticket, reply)) {
      object({model_.rule(call, reply), event() + ". By the rules it " + allowed(ticket) + "."});
    }
  }

  int open(const Call<Op>& call) {
    explore_moves();
    const auto free = std::find(open_calls_.begin(), open_calls_.end(), std::nullopt);
    const auto ticket = static_cast<int>(free - open_calls_.begin());
    open_calls_.at(ticket) = call;
    scratch_.clear();
    for (World world : worlds_) {
      world.calls[ticket].late = model_.on_begin(call, world.state);
      scratch_.insert(world);
    }
    std::swap(worlds_, scratch_);
    return ticket;
  }

  // False, and nothing changes, if no world explains the reply.
  bool conclude(int ticket, Reply reply) {
    explore_moves();
    scratch_.clear();
    for (World world : worlds_) {
      if (world.calls[ticket].reply != reply) continue;
      world.calls[ticket] = {};
      model_.on_return(*open_calls_[ticket], world.state);
      scratch_.insert(world);
    }
    if (scratch_.empty()) return false;
    std::swap(worlds_, scratch_);
    open_calls_[ticket].reset();
    return true;
  }

  template <class Visit>
  void for_each_move(const World& world, Visit visit) {
    const auto visit_moves = [&](int ticket) {
      for (const auto& move : moves_.list) {
        World next = world;
        next.state = move.next;
        if (ticket < kMostOpenCalls) next.calls[ticket].reply = move.reply;
        visit(next, move.required);
      }
      moves_.list.clear();
    };
    for (int ticket = 0; ticket < kMostOpenCalls; ++ticket) {
      const Progress& progress = world.calls[ticket];
      if (!open_calls_[ticket] || progress.reply.answer != Answer::waiting) continue;
      model_.act(*open_calls_[ticket], progress.late, world.state, moves_);
      visit_moves(ticket);
    }
    model_.background(world.state, moves_);
    visit_moves(kMostOpenCalls);
  }

  void explore_moves() {
    for (std::size_t i = 0; i < worlds_.size(); ++i) {
      const World world = worlds_[i];  // a copy, as the set grows meanwhile
      for_each_move(world, [this](const World& next, bool) { worlds_.insert(next); });
    }
  }

  bool must_move(const World& world) {
    bool any = false;
    for_each_move(world, [&any](const World&, bool required) { any = any || required; });
    return any;
  }

  std::optional<Objection> unrest_in(const World& world) const {
    if (auto owed = model_.owed(world.state)) return owed;
    for (int ticket = 0; ticket < kMostOpenCalls; ++ticket) {
      const Reply reply = world.calls[ticket].reply;
      if (reply.answer == Answer::waiting) continue;
      const Call<Op>& call = *open_calls_[ticket];
      return Objection{
          model_.rule(call, {Answer::waiting}),
          model_.describe(call) + " is left waiting. By the rules it " + describe(reply) + " now."};
    }
    return std::nullopt;
  }

  std::string allowed(int ticket) const {
    std::vector<Reply> replies;
    std::string text;
    for (const World& world : worlds_) {
      const Reply reply = world.calls[ticket].reply;
      if (reply.answer == Answer::waiting ||
          std::count(replies.begin(), replies.end(), reply) > 0) {
        continue;
      }
      replies.push_back(reply);
      text += (text.empty() ? "" : " or ") + describe(reply);
    }
    return text.empty() ? "still waits" : text;
  }

  [[noreturn]] static void object(const Objection& objection) {
    explorer::fail(explorer::Fault::assertion, objection.text.c_str(), objection.rule);
  }

  Model model_;
  std::array<std::optional<Call<Op>>, kMostOpenCalls> open_calls_;
  WorldSet<World> worlds_;
  WorldSet<World> scratch_;
  Moves<State> moves_;
};

template <class Model>
std::unique_ptr<Referee<typename Model::Op>> make_referee(const Model& model) {
  const explorer::Unobserved bookkeeping;
  return std::make_unique<Judge<Model>>(model);
}

}  // namespace model
