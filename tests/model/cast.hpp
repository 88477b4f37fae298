// The threads of a generated scenario, and the loop that sees them to their end.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <list>
#include <vector>

#include "explorer/explorer.hpp"
#include "support/background.hpp"

namespace model {

using Action = std::function<void()>;
using Script = std::vector<Action>;

enum class Role : std::uint8_t {
  caller,     // calls the object, so it must finish before the object is destroyed
  bystander,  // does not, so it may run into the destruction
};

// An action, and how likely it is among others.
struct Option {
  std::uint32_t weight;
  std::function<Action()> make;
};

class Cast {
 public:
  // `on_quiet` runs whenever no thread can go on.
  explicit Cast(Action on_quiet) : on_quiet_(std::move(on_quiet)) {}

  // Draws `threads` scripts of up to `length` actions and pauses, and starts them.
  void improvise(int threads, int length, const std::vector<Option>& options,
                 Role role = Role::caller);
  void start(Script script, Role role = Role::caller);

  // Waits until every other thread is blocked. Paused threads then go on together, which sets up
  // races among calls that find others already asleep.
  void pause();

  // Joins the callers, or everyone. Each time they are all stuck, it starts the next remedy.
  void finish_callers(const Script& remedies);
  void finish_everyone(const Script& remedies);

  // Lets everything come to rest.
  void settle();

 private:
  struct Member {
    Member(Cast& cast, Script script, Role role);

    Role role;
    bool finished = false;
    support::TestThread thread;
  };

  void finish(const Script& remedies, Role remedy_role, bool bystanders_too);
  bool resume_paused();

  Action on_quiet_;
  std::list<Member> members_;
  int paused_ = 0;
};

}  // namespace model
