#include "tools/bench/lab.hpp"

#include "grader/parallel.hpp"
#include "grader/report/failure_text.hpp"
#include "grader/text.hpp"

namespace bench {

using namespace grader;

namespace {

constexpr unsigned kLongestRun = 300;

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

std::string processor() {
  std::ifstream facts("/proc/cpuinfo");
  for (std::string line; std::getline(facts, line);) {
    if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return "an unnamed processor";
}

}  // namespace

std::string Lab::run(Program program, const Strings& arguments) {
  if (!built_.contains(program)) built_[program] = build(program);
  return run(Strings{built_[program]->path()} + arguments);
}

std::string Lab::run(const Strings& command) const {
  const Completed completed =
      session.runner.run({.arguments = command,
                          .environment = {{"MAKEFLAGS", ""},
                                          {"TSAN_OPTIONS", "atexit_sleep_ms=0"},
                                          {"GOCACHE", fs::absolute("build/go-cache")}},
                          .wall_seconds = kLongestRun});
  if (completed.ok()) return completed.output;
  throw Error("This ended with status {}: {}\n{}", completed.status, join(command, " "),
              completed.output);
}

std::string Lab::describe() const {
  return fmt::format("{} of {}; {}; {}.", count_of(usable_cores(), "core"), processor(),
                     first_line(run({session.options.compiler, "--version"})),
                     first_line(run({"go", "version"})));
}

std::unique_ptr<Executable> Lab::build(Program program) const {
  const fs::path folder = "tests/tools/bench/programs";
  if (program == Program::go) {
    auto executable = std::make_unique<Executable>();
    run({"go", "build", "-o", executable->path(), folder / "channels.go"});
    return executable;
  }
  const char* file = program == Program::ours    ? "ours.cpp"
                     : program == Program::peers ? "peers.cpp"
                                                 : "run_pool.cpp";
  auto executable =
      build_program(session.workshop, folder / file, session.showcase(), Profile::plain_program,
                    DebugInfo::lines, {.link = {"-lbenchmark", "-ltbb"}});
  if (!executable->failure) return executable;
  throw Error("{}", failure_text(*executable->failure, Palette::plain(), Length::brief));
}

Crowding::Crowding(std::size_t cores, std::size_t hogs) {
  sched_getaffinity(0, sizeof allowed_, &allowed_);
  cpu_set_t chosen{};
  for (int core = 0; core < CPU_SETSIZE && std::cmp_less(CPU_COUNT(&chosen), cores); ++core) {
    if (CPU_ISSET(core, &allowed_)) CPU_SET(core, &chosen);
  }
  if (sched_setaffinity(0, sizeof chosen, &chosen) != 0) {
    throw Error("This system does not let a program choose its cores.");
  }
  for (std::size_t i = 0; i < hogs; ++i) {
    hogs_.emplace_back([](const std::stop_token& stop) {
      while (!stop.stop_requested()) continue;
    });
  }
}

Crowding::~Crowding() { sched_setaffinity(0, sizeof allowed_, &allowed_); }

}  // namespace bench
