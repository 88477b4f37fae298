// What an exercise's model is written with. A model is sequential: it says which moves are possible
// in a state, and the judge tries every order of them.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/referee.hpp"

namespace model {

// States are compared as bytes, so they are built from bytes.
class Set {
 public:
  bool has(int item) const { return (bits_ >> item & 1) != 0; }
  void add(int item) { bits_ |= static_cast<std::uint8_t>(1 << item); }
  void remove(int item) { bits_ &= static_cast<std::uint8_t>(~(1 << item)); }
  int size() const { return std::popcount(bits_); }
  bool empty() const { return bits_ == 0; }
  int lowest() const { return std::countr_zero(bits_); }

  static constexpr int kItems = 8;

 private:
  std::uint8_t bits_ = 0;
};

class Queue {
 public:
  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  void push(int item) { items_.at(size_++) = static_cast<std::uint8_t>(item); }
  int pop() {
    const int oldest = items_[0];
    for (std::size_t i = 1; i < items_.size(); ++i) items_[i - 1] = items_[i];
    items_.back() = 0;
    --size_;
    return oldest;
  }

 private:
  std::array<std::uint8_t, Set::kItems> items_{};
  std::uint8_t size_ = 0;
};

// The moves that one call, or the object by itself, can make next. "Must" means that the program
// may not come to rest while the move is possible; "may" leaves it to the implementation.
template <class State>
class Moves {
 public:
  struct Move {
    State next;
    Reply reply;
    bool required;
  };

  void must_return(Reply reply, const State& next) { list.push_back({next, reply, true}); }
  void may_return(Reply reply, const State& next) { list.push_back({next, reply, false}); }
  void must(const State& next) { must_return({Answer::waiting}, next); }
  void may(const State& next) { may_return({Answer::waiting}, next); }

  std::vector<Move> list;
};

struct Objection {
  const char* rule;
  std::string text;
};

// A model derives from this, hides the hooks that it needs, and adds:
//   void act(const Call<Op>&, bool late, const State&, Moves<State>&) const;
//   std::string describe(const Call<Op>&) const;
//   const char* rule(const Call<Op>&, Reply wrong) const;   // `waiting` if it failed to return
template <class OpType, class StateType>
struct Rules {
  using Op = OpType;
  using State = StateType;

  State start() const { return {}; }

  // True marks the call as late: it began after something, such as a stop, had already happened.
  bool on_begin(const Call<Op>& /*call*/, State& /*state*/) const { return false; }
  void on_return(const Call<Op>& /*call*/, State& /*state*/) const {}

  // What the object's own threads do, unseen.
  void background(const State& /*state*/, Moves<State>& /*moves*/) const {}

  // An event that must have been observed by the time the program comes to rest in this state.
  std::optional<Objection> owed(const State& /*state*/) const { return std::nullopt; }
};

}  // namespace model
