// Random loads on random pools, compared with the model.
#include <new>

#include "stage7/load_rig.hpp"

using namespace load_rig;
using namespace support;

namespace {

Plan any_plan() {
  Plan plan{.interval = explorer::draw(4) * 1min,
            .workers = 1 + static_cast<int>(explorer::draw(3)),
            .capacity = static_cast<int>(explorer::draw(3)),
            .submit_takes = explorer::draw(4) == 3 ? 1min : 0min};
  // Few different lengths, so that jobs often finish at the same instant and race.
  constexpr std::array kLengths = {1min, 1min, 2min, 7min, 0min};
  plan.work.push_back(kLengths[explorer::draw(kLengths.size() - 1)]);  // some time must pass
  for (std::uint32_t more = explorer::draw(6); more > 0; --more) {
    plan.work.push_back(kLengths[explorer::draw(kLengths.size())]);
  }
  return plan;
}

api::Timing measure_and_compare(const Plan& plan) {
  api::Timing report = Rig(plan).run();
  const api::Timing expected = load_model::report_of(plan);
  expect_times("M4", "The latency", report.latencies, expected.latencies);
  expect_times("M4", "The time in the pool", report.times_in_pool, expected.times_in_pool);
  expect_throughput(report.throughput, expected.throughput);
  return report;
}

template <class Error>
void expect_refusal_comes_out(const Error& error) {
  const Plan plan = any_plan();
  Rig rig(plan);
  rig.refuse(static_cast<int>(explorer::draw(plan.work.size())), [&] { throw Error(error); });
  EXPECT_THROW(rig.run(), Error);
}

}  // namespace

SCHEDULED_TEST(Percentile, AnySamples) {
  Durations samples(1 + explorer::draw(12));
  std::string listed;
  for (Duration& sample : samples) {
    sample = Duration(explorer::draw(10));
    listed += " " + std::to_string(sample.count());
  }
  const int percent = 1 + static_cast<int>(explorer::draw(100));
  const auto answer = api::percentile(samples, percent).count();
  const auto expected = load_model::percentile(samples, percent).count();
  EXPECT_EQ(answer, expected) << "That is percentile " << percent << " of" << listed << ".";
}

SCHEDULED_TEST(RunLoad, AnyLoad) { measure_and_compare(any_plan()); }

SCHEDULED_TEST(RunLoad, AnyRefusal) {
  switch (explorer::draw(4)) {
    case 0: return expect_refusal_comes_out(std::system_error(EAGAIN, std::generic_category()));
    case 1: return expect_refusal_comes_out(workerpool::Cancelled());
    case 2: return expect_refusal_comes_out(std::bad_alloc());
    default: return expect_refusal_comes_out(Oddity{1});
  }
}

SCHEDULED_TEST(PickLimit, AnyTarget) {
  constexpr int kMost = 3;
  const Plan plan = any_plan();
  // Workers that get in each other's way make a higher limit worse.
  const Duration crowding = explorer::draw(2) * 1min;
  const auto plan_for = [&](std::size_t limit) {
    Plan limited = plan;
    limited.workers = static_cast<int>(limit);
    for (Duration& work : limited.work) work += crowding * (limited.workers - 1);
    return limited;
  };
  // Half a minute from any true latency, so that the leeway decides nothing.
  const api::Target target{any_of("percent", {99, 50, 75}), explorer::draw(10) * 1min + 30s};

  std::optional<std::size_t> expected;
  for (std::size_t limit = kMost; limit >= 1; --limit) {
    const Durations latencies = load_model::report_of(plan_for(limit)).latencies;
    if (load_model::percentile(latencies, target.percent) <= target.latency) expected = limit;
  }
  const auto picked = api::pick_limit(kMost, target, [&](std::size_t limit) {
    EXPECT_TRUE(limit >= 1 && limit <= kMost) << "It measures limit " << limit << ".";
    return measure_and_compare(plan_for(limit));
  });
  EXPECT_EQ(picked, expected) << "The target is " << target.latency / 1s << " seconds.";
}
