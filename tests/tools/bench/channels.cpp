// FastChannel against its peers and against stage 2's channel.
#include "grader/text.hpp"
#include "tools/bench/parts.hpp"

namespace bench {
namespace {

using namespace grader;

constexpr double kRunNanoseconds = 60e6;
constexpr double kFewestJobs = 100;
constexpr double kMostJobs = 20e6;
constexpr int kTrials = 3;

struct Contender {
  Program program;
  const char* name;  // as the program knows it
};

constexpr Contender kFast{Program::ours, "fast"};
constexpr Contender kFastWithToken{Program::ours, "fast-token"};
constexpr Contender kStage2{Program::ours, "stage2"};
constexpr Contender kGo{Program::go, "go"};
constexpr Contender kTbb{Program::peers, "tbb"};
constexpr Contender kMoodycamel{Program::peers, "moodycamel"};
constexpr Contender kAsio{Program::peers, "asio"};

struct Shape {
  const char* title;
  std::uint64_t producers;
  std::uint64_t workers;
  bool returns_results;
};

constexpr std::array kShapes = {
    Shape{"1 producer, 2 workers", 1, 2, false},    Shape{"1 producer, 8 workers", 1, 8, false},
    Shape{"4 producers, 2 workers", 4, 2, false},   Shape{"4 producers, 8 workers", 4, 8, false},
    Shape{"jobs + results, 2 workers", 1, 2, true}, Shape{"jobs + results, 8 workers", 1, 8, true}};

struct Setting {
  const char* title = "";
  std::uint64_t capacity = 1024;
  bool sends_strings = false;
  std::uint64_t rounds = 0;  // of work in a job
  std::size_t cores = CPU_SETSIZE;
  std::size_t hogs = 0;
};

// 1 + 4 + 9 + ..., wrapping round as the programs' sums do.
std::uint64_t sum_of_squares(std::uint64_t count) {
  return static_cast<std::uint64_t>(__uint128_t{count} * (count + 1) * (2 * count + 1) / 6);
}

// Nanoseconds a job.
double run_once(Lab& lab, Contender contender, const Shape& shape, const Setting& setting,
                std::uint64_t jobs) {
  Strings arguments{contender.name};
  for (const std::uint64_t number : {jobs, shape.producers, shape.workers, setting.capacity,
                                     std::uint64_t{shape.returns_results},
                                     std::uint64_t{setting.sends_strings}, setting.rounds}) {
    arguments.push_back(std::to_string(number));
  }
  std::istringstream output(lab.run(contender.program, arguments));
  double nanoseconds = 0;
  std::uint64_t checksum = 0;
  if (!(output >> nanoseconds >> checksum) || checksum != sum_of_squares(jobs)) {
    throw Error("Jobs were lost or repeated in \"{}\": the checksum is {}, not {}.",
                join(arguments, " "), checksum, sum_of_squares(jobs));
  }
  return nanoseconds / static_cast<double>(jobs);
}

// Contenders differ a thousandfold, so each gets as many jobs as fill the same time at its last
// pace. One slow run may only halve that number, or later ones would time nothing but their start.
std::function<double()> paced(const std::function<double(std::uint64_t)>& run) {
  const auto sample = [run, jobs = std::make_shared<double>(kFewestJobs)] {
    const double pace = run(static_cast<std::uint64_t>(*jobs));
    *jobs = std::clamp(kRunNanoseconds / pace, std::max(*jobs / 2, kFewestJobs), kMostJobs);
    return pace;
  };
  for (int trial = 0; trial < kTrials; ++trial) sample();
  return sample;
}

std::vector<double> compare(Lab& lab, const std::vector<Contender>& contenders, const Shape& shape,
                            const Setting& setting, std::size_t turns) {
  const Crowding crowding(setting.cores, setting.hogs);
  std::vector<std::function<double()>> samplers;
  for (const Contender contender : contenders) {
    samplers.push_back(paced([&, contender](std::uint64_t jobs) {
      return run_once(lab, contender, shape, setting, jobs);
    }));
  }
  return interleaved_medians(samplers, turns);
}

Strings cells_of(const Shape& shape, const std::vector<double>& times) {
  Strings cells{shape.title};
  for (const double time : times) cells.push_back(fmt::format("{:.{}f}", time, time < 100 ? 1 : 0));
  return cells;
}

std::string times(double ratio) { return fmt::format("{:.2f}x", ratio); }

}  // namespace

void tiny_jobs(Lab& lab, Report& report) {
  Report::table(
      "Tiny jobs, capacity 1024",
      "Nanoseconds a job. Target: at least 2x the fastest peer, with a live stop token too.",
      {"case", "FastChannel", "with token", "Go", "oneTBB", "moodycamel", "Asio", "stage 2",
       "ratio", "with token", "target"});
  for (const Shape& shape : kShapes) {
    const std::vector<double> time =
        compare(lab, {kFast, kFastWithToken, kGo, kTbb, kMoodycamel, kAsio, kStage2}, shape, {}, 7);
    const double peer = *std::min_element(time.begin() + 2, time.end());
    Report::row(cells_of(shape, time) +
                Strings{times(peer / time[0]), times(peer / time[1]),
                        report.verdict(peer >= 2 * std::max(time[0], time[1]))});
  }
}

void hand_off(Lab& lab, Report& report) {
  Report::table(
      "Capacity 0", "Nanoseconds a job. Target: at least 10x the stage 2 channel.",
      {"case", "FastChannel", "Go", "stage 2", "against Go", "against stage 2", "target"});
  for (const Shape& shape : kShapes) {
    const std::vector<double> time = compare(lab, {kFast, kGo, kStage2}, shape, {.capacity = 0}, 7);
    Report::row(cells_of(shape, time) + Strings{times(time[1] / time[0]), times(time[2] / time[0]),
                                                report.verdict(time[2] >= 10 * time[0])});
  }
}

void off_path(Lab& lab, Report& report) {
  constexpr double kEvenWithinNoise = 0.95;
  const std::uint64_t microsecond = std::stoull(lab.run(Program::ours, {"calibrate"}));
  const std::vector<Setting> settings{
      {.title = "capacity 1", .capacity = 1},
      {.title = "capacity 7", .capacity = 7},
      {.title = "capacity 100,000", .capacity = 100'000},
      {.title = "strings", .sends_strings = true},
      {.title = "1 us jobs", .rounds = microsecond},
      {.title = "100 us jobs", .rounds = 100 * microsecond},
      {.title = "100 us jobs, capacity 0", .capacity = 0, .rounds = 100 * microsecond},
      {.title = "one core", .cores = 1},
      {.title = "one core, capacity 0", .capacity = 0, .cores = 1},
      {.title = "two hogs", .cores = 2, .hogs = 2},
      {.title = "two hogs, capacity 0", .capacity = 0, .cores = 2, .hogs = 2}};

  Strings columns{"setting"};
  for (const Shape& shape : kShapes) columns.emplace_back(shape.title);
  Report::table(
      "Off the tuned path",
      fmt::format("Speed against the stage 2 channel, and FastChannel's nanoseconds a job. "
                  "Target: nowhere slower beyond noise, that is, at least {}.",
                  times(kEvenWithinNoise)),
      columns + Strings{"target"});
  for (const Setting& setting : settings) {
    Strings cells{setting.title};
    bool holds = true;
    for (const Shape& shape : kShapes) {
      const std::vector<double> time = compare(lab, {kFast, kStage2}, shape, setting, 5);
      cells.push_back(fmt::format("{} ({:.0f})", times(time[1] / time[0]), time[0]));
      holds = holds && time[1] >= kEvenWithinNoise * time[0];
    }
    Report::row(cells + Strings{report.verdict(holds)});
  }
}

void idling(Lab& lab, Report& report) {
  Report::table("Idle CPU",
                "Milliseconds of CPU in a second, while 16 threads wait. Target: under 1.",
                {"capacity", "FastChannel", "target"});
  for (const char* capacity : {"0", "1024"}) {
    const auto idle = [&] { return std::stod(lab.run(Program::ours, {"idle", capacity})) / 1e6; };
    const double used = median({idle(), idle(), idle()});
    Report::row({capacity, fmt::format("{:.3f}", used), report.verdict(used < 1)});
  }
}

}  // namespace bench
