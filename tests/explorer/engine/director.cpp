#include "explorer/engine/director.hpp"

#include <array>

#include "explorer/engine/clock.hpp"
#include "explorer/engine/lifecycle.hpp"
#include "explorer/engine/schedule.hpp"
#include "explorer/engine/scheduler.hpp"
#include "explorer/explorer.hpp"
#include "explorer/strategies/ambush.hpp"
#include "explorer/strategies/checkpoint.hpp"
#include "explorer/strategies/lockstep.hpp"
#include "explorer/strategies/long_spin.hpp"
#include "explorer/strategies/partial_order_sampling.hpp"
#include "explorer/strategies/pct.hpp"
#include "explorer/strategies/random_walk.hpp"

namespace explorer {
namespace {

using Kind = Deviation::Kind;

// No thread may starve the others, or a correct spin lock would look endless.
constexpr std::uint32_t kFairnessPeriod = 512;
constexpr std::uint32_t kDefaultPatience = 32;

constinit RandomWalk random_walk;
constinit Pct pct;
constinit PartialOrderSampling partial_order_sampling;
constinit Ambush ambush;
constinit Checkpoint checkpoint;
constinit Lockstep lockstep;
constinit LongSpin long_spin;
constexpr std::array<Strategy*, 10> kStrategies = {&random_walk,
                                                   &pct,
                                                   &pct,
                                                   &partial_order_sampling,
                                                   &partial_order_sampling,
                                                   &ambush,
                                                   &ambush,
                                                   &checkpoint,
                                                   &checkpoint,
                                                   &lockstep};
// The last three are for crowds of like threads and long loops, which tests do not have.
constexpr std::size_t kStrategiesOfTests = 7;

// Drawn once a schedule: a fault that one temperament hides, another shows.
struct Temperament {
  Strategy* strategy = nullptr;
  std::uint32_t patience = 0;  // how long a thread may spin before others go first
  std::uint32_t spurious_wakeups_left = 0;
  bool timers_overtake = false;
  bool switches_at_minor_steps = false;
  bool sits_out_spins = false;
};

const Plan* plan = nullptr;
constinit Priorities priorities;
constinit Random scenario_random;
constinit Temperament temperament;
std::array<std::uint32_t, kMaxThreads> script_positions;

void remember(const Thread& self, Kind kind, ThreadIndex target) {
  board->story.plan.deviations.grow() = {self.index, self.steps, kind, target};
}

// The script's target for this step and kind, or kNoThread.
ThreadIndex scripted(const Thread& self, Kind kind) {
  const auto script = plan->deviations.view();
  std::uint32_t& position = script_positions[self.index];
  while (position < script.size() &&
         (script[position].thread != self.index || script[position].step < self.steps)) {
    ++position;
  }
  for (const Deviation& deviation : script.subspan(position)) {
    if (deviation.thread != self.index || deviation.step != self.steps) break;
    if (deviation.kind == kind) return deviation.target;
  }
  return kNoThread;
}

Thread& scripted_or(Thread& usual, const Thread& self, Kind kind, Threads candidates) {
  const ThreadIndex target = scripted(self, kind);
  for (Thread* candidate : candidates) {
    if (candidate->index == target) return *candidate;
  }
  return usual;
}

bool looks_like_spinning(Op op) {
  return op == Op::load || op == Op::exchange || op == Op::try_lock || op == Op::yield ||
         op == Op::read;
}

// Switching here rarely shows anything that a switch at the next step would not.
bool is_minor(Op op) { return op == Op::count || op == Op::unlock; }

bool must_give_way(const Thread& self, std::uint32_t patience) {
  return self.op == Op::compute || self.op == Op::dawdle || board->steps % kFairnessPeriod == 0 ||
         (self.spins > 0 && self.spins % patience == 0);
}

Thread& usual_runner(Thread& self, Threads runnable) {
  if (self.can_run() && !must_give_way(self, kDefaultPatience)) return self;
  for (Thread* thread : runnable) {
    if (thread->index > self.index) return *thread;
  }
  return *runnable.front();
}

Thread& random_runner(Thread& self, Threads runnable) {
  const LongSpin::Advice advice = temperament.sits_out_spins
                                      ? long_spin.advise(self, priorities.random)
                                      : LongSpin::Advice::none;
  if (advice == LongSpin::Advice::go_on) return self;
  if (advice == LongSpin::Advice::give_way || must_give_way(self, temperament.patience)) {
    priorities.demote(self);
  } else if (self.can_run() && is_minor(self.op) && !temperament.switches_at_minor_steps) {
    return self;
  } else {
    temperament.strategy->adjust(priorities, self, runnable);
  }
  Thread* first = runnable.front();
  for (Thread* thread : runnable) {
    if (thread->priority > first->priority) first = thread;
  }
  temperament.strategy->chosen(priorities, *first, runnable);
  return *first;
}

ThreadIndex spurious_target(const Thread& self) {
  if (plan->scripted) return scripted(self, Kind::wake_spuriously);
  if (temperament.spurious_wakeups_left == 0) return kNoThread;
  if (!priorities.random.one_in(2 + plan->expected_steps / 16)) return kNoThread;
  return static_cast<ThreadIndex>(priorities.random.below(all_threads().size()));
}

void wake_spuriously(const Thread& self) {
  const ThreadIndex target = spurious_target(self);
  if (target >= all_threads().size()) return;
  Thread& thread = all_threads()[target];
  if (thread.state != Thread::State::blocked || !thread.wait.may_end_spuriously) return;
  if (!plan->scripted) --temperament.spurious_wakeups_left;
  remember(self, Kind::wake_spuriously, target);
  wake(thread, Wake::spuriously);
}

void fire_short_timer(const Thread& self) {
  const bool wanted = plan->scripted ? scripted(self, Kind::fire_timer) != kNoThread
                                     : temperament.timers_overtake && priorities.random.one_in(8);
  if (!wanted) return;
  const Thread* sleeper = next_sleeper();
  if (sleeper == nullptr || !sleeper->wait.timer.is_short) return;
  remember(self, Kind::fire_timer, sleeper->index);
  advance_clock_to(sleeper->wait.timer.deadline);
}

}  // namespace

void follow(const Plan& new_plan) {
  plan = &new_plan;
  Plan& followed = board->story.plan;
  followed.seed = plan->seed;
  followed.expected_steps = plan->expected_steps;
  followed.racy_sites = plan->racy_sites;
  followed.scripted = plan->scripted;
  followed.draws.clear();
  followed.deviations.clear();

  Random seeds(plan->seed);
  scenario_random = Random(seeds.next());
  priorities = Priorities(seeds.next());
  temperament = {.strategy = kStrategies[seeds.below(
                     setup.subject == Subject::test ? kStrategiesOfTests : kStrategies.size())],
                 .patience = seeds.one_in(2) ? 8U : 128U,
                 .spurious_wakeups_left = seeds.one_in(3) ? 1 + seeds.below(3) : 0,
                 .timers_overtake = seeds.one_in(2),
                 .switches_at_minor_steps = seeds.one_in(4),
                 .sits_out_spins = seeds.one_in(16)};
  long_spin = {};
  temperament.strategy->begin(priorities, plan->expected_steps);
}

void welcome(Thread& thread) {
  script_positions[thread.index] = 0;
  priorities.redraw(thread);
}

void disturb(Thread& self) {
  wake_spuriously(self);
  fire_short_timer(self);
}

Thread& pick_runner(Thread& self, Threads runnable) {
  self.spins = looks_like_spinning(self.op) ? self.spins + 1 : 0;
  if (self.steps < self.has_head_start_until && self.can_run()) return self;
  Thread& usual = usual_runner(self, runnable);
  Thread& chosen = plan->scripted ? scripted_or(usual, self, Kind::switch_to, runnable)
                                  : random_runner(self, runnable);
  if (&chosen != &usual) remember(self, Kind::switch_to, chosen.index);
  return chosen;
}

Thread& pick_waiter(Thread& self, Threads waiters) {
  ++self.steps;
  Thread& usual = *waiters.front();
  Thread& chosen = plan->scripted ? scripted_or(usual, self, Kind::notify, waiters)
                                  : *waiters[priorities.random.below(waiters.size())];
  if (&chosen != &usual) remember(self, Kind::notify, chosen.index);
  return chosen;
}

std::uint32_t draw(std::uint32_t bound) {
  auto& drawn = board->story.plan.draws;
  const auto given = plan->draws.view();
  std::uint32_t value = scenario_random.below(bound);
  if (drawn.size() < given.size() && !drawn.full()) value = given[drawn.size()] % bound;
  if (!drawn.full()) drawn.grow() = value;
  return value;
}

}  // namespace explorer
