#include "explorer/search/shrink.hpp"

#include <algorithm>
#include <functional>

namespace explorer {
namespace {

// In steps: a fork costs about as much as this many.
constexpr std::int64_t kCostOfFork = 8'000;
constexpr std::int64_t kEffortOnScenario = 2'000'000;
constexpr std::int64_t kEffortOnSchedule = 1'500'000;
constexpr std::uint32_t kSchedulesPerScenario = 300;
constexpr int kRestarts = 6;

class Shrinker {
 public:
  Shrinker(ChildRunner& runner, const Setup& setup, const Plan& plan, const Outcome& failure)
      : runner_(runner), setup_(setup), failure_(failure), best_(std::make_unique<Plan>(plan)) {}

  std::optional<Shrunk> run() {
    effort_left_ = kEffortOnScenario;
    best_->scripted = false;
    if (!try_candidates(1, [](std::uint32_t, Plan&) {})) return std::nullopt;
    simplify_draws();
    effort_left_ = kEffortOnSchedule;
    prefer_a_calmer_schedule();
    // A script that overflowed is incomplete; the seed still tells the whole schedule.
    best_->scripted = !best_->deviations.full();
    if (best_->scripted) drop_deviations();
    return Shrunk{std::move(best_), steps_};
  }

 private:
  using Edit = std::function<void(std::uint32_t candidate, Plan&)>;

  // Adopts the first edit of the best plan that fails alike, and returns its number. Passing
  // candidates share a process, so most cost no fork.
  std::optional<std::uint32_t> try_candidates(std::uint32_t count, const Edit& edit) {
    Board& board = runner_.board();
    const Outcome& outcome = board.story.outcome;
    for (std::uint32_t first = 0; first < count && effort_left_ > 0;) {
      runner_.run([&] { run_candidates(first, count, edit); });
      effort_left_ -= kCostOfFork + static_cast<std::int64_t>(outcome.steps);
      if (outcome.killed) effort_left_ = 0;
      first += std::max(outcome.schedules, 1U);
      if (is_same_failure(outcome, failure_)) {
        *best_ = board.story.plan;
        steps_ = board.steps;
        return first - 1;
      }
    }
    return std::nullopt;
  }

  void run_candidates(std::uint32_t first, std::uint32_t count, const Edit& edit) {
    const auto plan = std::make_unique<Plan>();
    const Outcome& so_far = runner_.board().story.outcome;
    for (std::uint32_t candidate = first;
         candidate < count && static_cast<std::int64_t>(so_far.steps) < effort_left_; ++candidate) {
      *plan = *best_;
      edit(candidate, *plan);
      if (setup_.refresh != nullptr) setup_.refresh();
      ChildRunner::rewind_output();
      run_schedule(setup_, *plan, runner_.board());
    }
  }

  // Another scenario needs another schedule, so each gets a short search of its own.
  void simplify_draws() {
    for (std::size_t index = 0; index < best_->draws.size(); ++index) {
      if (best_->draws.view()[index] == 0) continue;
      try_candidates(kSchedulesPerScenario, [index](std::uint32_t candidate, Plan& plan) {
        plan.draws.view()[index] = 0;
        plan.seed += candidate;
      });
    }
  }

  // Dropping switches one by one gets stuck less often from a start that has few.
  void prefer_a_calmer_schedule() {
    Shrunk calmest{std::make_unique<Plan>(*best_), steps_};
    for (int i = 0; i < kRestarts && effort_left_ > kEffortOnSchedule * 2 / 3; ++i) {
      const auto reseed = [](std::uint32_t candidate, Plan& plan) { plan.seed += candidate + 1; };
      if (!try_candidates(setup_.subject == Subject::test ? kSchedulesPerScenario : 20, reseed))
        break;
      if (best_->deviations.size() < calmest.plan->deviations.size()) {
        *calmest.plan = *best_;
        calmest.steps = steps_;
      }
    }
    best_ = std::move(calmest.plan);
    steps_ = calmest.steps;
  }

  // Delta debugging: ever shorter runs of deviations are left out, the latest first.
  void drop_deviations() {
    for (std::size_t length = best_->deviations.size(); length > 0;) {
      const std::size_t before = best_->deviations.size();
      drop_runs_of(length);
      if (length > 1 || best_->deviations.size() >= before) length /= 2;
    }
  }

  void drop_runs_of(std::size_t length) {
    for (std::size_t end = best_->deviations.size(); end > 0;) {
      const auto start_of = [&](std::uint32_t run) {
        return end - std::min(end, (run + 1) * length);
      };
      const auto runs = static_cast<std::uint32_t>((end + length - 1) / length);
      const auto dropped = try_candidates(runs, [&](std::uint32_t run, Plan& plan) {
        const auto all = best_->deviations.view();
        plan.deviations.clear();
        for (std::size_t i = 0; i < all.size(); ++i) {
          if (i < start_of(run) || i >= end - run * length) plan.deviations.grow() = all[i];
        }
      });
      if (!dropped) return;
      end = std::min(start_of(*dropped), best_->deviations.size());
    }
  }

  ChildRunner& runner_;
  const Setup& setup_;
  const Outcome& failure_;
  std::unique_ptr<Plan> best_;
  std::uint32_t steps_ = 0;
  std::int64_t effort_left_ = 0;
};

}  // namespace

bool is_same_failure(const Outcome& one, const Outcome& other) {
  return one.fault == other.fault && one.rule.view() == other.rule.view() &&
         one.exit_status == other.exit_status;
}

std::optional<Shrunk> shrink(ChildRunner& runner, const Setup& setup, const Plan& plan,
                             const Outcome& failure) {
  return Shrinker(runner, setup, plan, failure).run();
}

}  // namespace explorer
