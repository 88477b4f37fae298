#include "model/cast.hpp"

#include <algorithm>

namespace model {
namespace {

const Option& draw_option(const std::vector<Option>& options) {
  std::uint32_t total = 0;
  for (const Option& option : options) total += option.weight;
  std::uint32_t lot = explorer::draw(total);
  for (const Option& option : options) {
    if (lot < option.weight) return option;
    lot -= option.weight;
  }
  return options.back();
}

}  // namespace

Cast::Member::Member(Cast& cast, Script script, Role role)
    : role(role), thread([this, &cast, script = std::move(script)] {
        for (const Action& action : script) action();
        finished = true;
        explorer::signal(&cast);
      }) {}

void Cast::improvise(int threads, int length, const std::vector<Option>& options, Role role) {
  // The same draws are made whatever their results, and 0 leaves something out. So shrinking one
  // draw to 0 removes one call and keeps the rest.
  const std::uint32_t keep_odds = 2 + explorer::draw(3);
  std::vector<Script> scripts(threads);
  for (Script& script : scripts) {
    for (int i = 0; i < length; ++i) {
      const bool kept = explorer::draw(12) >= 12 / keep_odds;
      const bool pauses_first = explorer::draw(5) == 4;
      Action action = draw_option(options).make();
      if (!kept) continue;
      if (pauses_first) script.emplace_back([this] { pause(); });
      script.push_back(std::move(action));
    }
  }
  for (Script& script : scripts) {
    if (!script.empty()) start(std::move(script), role);
  }
}

void Cast::start(Script script, Role role) {
  members_.emplace_back(*this, std::move(script), role);
}

void Cast::pause() {
  ++paused_;
  explorer::await(&paused_);
}

bool Cast::resume_paused() {
  explorer::signal(&paused_);
  return std::exchange(paused_, 0) > 0;
}

void Cast::finish_callers(const Script& remedies) { finish(remedies, Role::caller, false); }
void Cast::finish_everyone(const Script& remedies) { finish(remedies, Role::bystander, true); }

void Cast::finish(const Script& remedies, Role remedy_role, bool bystanders_too) {
  const auto awaited = [&](const Member& member) {
    return bystanders_too || member.role == Role::caller;
  };
  const auto busy = [&](const Member& member) { return awaited(member) && !member.finished; };
  auto remedy = remedies.begin();
  while (std::any_of(members_.begin(), members_.end(), busy)) {
    if (explorer::await_or_settle(this)) continue;
    on_quiet_();
    if (resume_paused()) continue;
    if (remedy == remedies.end()) break;  // joining will show the deadlock
    start({*remedy++}, remedy_role);
  }
  members_.remove_if(awaited);
}

void Cast::settle() {
  do {
    explorer::settle();
    on_quiet_();
  } while (resume_paused());
}

}  // namespace model
