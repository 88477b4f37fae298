#include "explorer/search/search.hpp"

#include <cstdio>

#include "explorer/engine/random.hpp"
#include "explorer/search/constructors.hpp"
#include "explorer/search/shrink.hpp"

namespace explorer {
namespace {

constexpr std::uint32_t kFirstGuessOfSteps = 100;
constexpr std::uint32_t kSchedulesPerProcess = 500;
constexpr std::uint64_t kStepsPerProcess = 4000;  // what a fork costs, about
constexpr std::uint32_t kStepsTraced = 1500;

// The plan of a schedule depends on its number, and on the average length of those before it, which
// strategies pace themselves by.
class Planner {
 public:
  explicit Planner(std::uint64_t seed) : first_seed_(Random(seed).next()) {}

  const Plan& next(std::uint32_t schedules, std::uint64_t steps, const Board& board) {
    plan_->seed = Random(first_seed_ + schedules).next();
    plan_->expected_steps =
        schedules == 0 ? kFirstGuessOfSteps : static_cast<std::uint32_t>(steps / schedules);
    plan_->racy_sites = static_cast<std::uint32_t>(board.story.racy_sites.code.size());
    return *plan_;
  }

 private:
  std::uint64_t first_seed_;
  std::unique_ptr<Plan> plan_ = std::make_unique<Plan>();
};

Setup traced(Setup setup, std::uint32_t steps) {
  setup.traced = true;
  setup.trace_from_step = steps > kStepsTraced ? steps - kStepsTraced : 0;
  return setup;
}

}  // namespace

Search::Search(const Setup& setup, const Budget& budget, std::uint64_t seed)
    : setup_(setup), budget_(budget), seed_(seed), runner_(setup.subject) {
  runner_.board().story.of_test = setup.subject == Subject::test;
}

Outcome Search::run() {
  if (setup_.subject == Subject::program) return run_program();
  runner_.run([this] { run_schedules(std::nullopt); });
  return runner_.board().story.outcome;
}

void Search::run_schedules(std::optional<std::uint32_t> traced_schedule) {
  Board& board = runner_.board();
  const Outcome& so_far = board.story.outcome;
  const std::uint32_t steps_of_failure = board.steps;
  Planner planner(seed_);
  const auto run_next = [&](Setup setup) {
    if (so_far.schedules + 1 == traced_schedule) setup = traced(setup, steps_of_failure);
    ChildRunner::rewind_output();
    run_schedule(setup, planner.next(so_far.schedules, so_far.steps, board), board);
  };
  while (so_far.schedules < budget_.schedules && so_far.steps < budget_.steps) run_next(setup_);
  Setup real = setup_;
  real.on_real_threads = true;
  for (std::uint32_t i = 0; i < budget_.on_real_threads; ++i) run_next(real);
}

// Schedules share a process, with the program's variables put back between them, for as long as
// the threads of each come to an end. A failure counts only if it also happens in a new process.
Outcome Search::run_program() {
  Board& board = runner_.board();
  const Outcome& batch = board.story.outcome;
  Planner planner(seed_);
  Outcome total;
  std::uint64_t processes = 0;
  std::uint32_t batch_size = kSchedulesPerProcess;
  const auto has_budget = [&](std::uint32_t schedules, std::uint64_t steps) {
    return schedules < budget_.schedules && steps + processes * kStepsPerProcess < budget_.steps;
  };
  for (; total.fault == Fault::none && has_budget(total.schedules, total.steps); ++processes) {
    runner_.run([&] {
      while (batch.schedules < batch_size &&
             has_budget(total.schedules + batch.schedules, total.steps + batch.steps)) {
        setup_.refresh();
        ChildRunner::rewind_output();
        run_schedule(
            setup_,
            planner.next(total.schedules + batch.schedules, total.steps + batch.steps, board),
            board);
      }
    });
    const std::uint32_t schedules = total.schedules + std::max(batch.schedules, 1U);
    const std::uint64_t steps = total.steps + batch.steps;
    if (batch.fault != Fault::none && batch.schedules > 1) {
      const auto plan = std::make_unique<Plan>(board.story.plan);
      if (runner_.run([&] { run_schedule(setup_, *plan, board); }) == Fault::none) batch_size = 1;
    }
    if (batch.fault != Fault::none || batch.exit_status != 0) total = batch;
    total.schedules = schedules;
    total.steps = steps;
  }
  board.story.outcome = total;
  return total;
}

std::unique_ptr<Story> Search::explain() {
  Board& board = runner_.board();
  auto story = std::make_unique<Story>(board.story);
  const Outcome found = story->outcome;
  if (found.killed) return story;

  const std::uint32_t steps_of_failure = board.steps;
  const std::optional<Shrunk> shrunk = shrink(runner_, setup_, story->plan, found);
  const auto keep_if_same = [&](const std::function<void()>& work) {
    runner_.run(work);
    if (!is_same_failure(board.story.outcome, found)) return false;
    *story = board.story;
    story->outcome.schedules = found.schedules;
    return true;
  };
  const auto tell = [&](const Plan& plan, std::uint32_t steps) {
    for (const bool on_real_threads : {true, false}) {
      Setup setup = traced(setup_, steps);
      setup.on_real_threads = on_real_threads;
      if (!keep_if_same([&] { run_schedule(setup, plan, board); })) continue;
      story->plan = plan;
      story->on_real_threads = on_real_threads;
      return true;
    }
    return false;
  };
  // The shrunk plan may have failed only thanks to what earlier candidates left in a library.
  const auto as_found = std::make_unique<Plan>(story->plan);
  if (shrunk && (tell(*shrunk->plan, shrunk->steps) || tell(*as_found, steps_of_failure)))
    return story;
  // It fails only after earlier schedules, which left something in a static. So repeat them.
  board.steps = steps_of_failure;
  if (setup_.subject == Subject::test) keep_if_same([&] { run_schedules(found.schedules); });
  return story;
}

void replay(Setup setup, const Story& story) {
  const auto board = std::make_unique<Board>();
  board->story.racy_sites = story.racy_sites;
  setup.on_real_threads = true;
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  catch_faults();
  if (setup.subject == Subject::test) run_deferred_constructors();
  run_schedule(setup, story.plan, *board);
  end_process();
}

}  // namespace explorer
