#include "tools/shared/command_line.hpp"

#include <CLI/CLI.hpp>

#include "grader/progress.hpp"
#include "grader/text.hpp"

namespace tools {
namespace {

// Not every shell expands the tilde in FROM=~/mine.
std::string with_home_expanded(std::string value) {
  const char* home = std::getenv("HOME");
  return home != nullptr && value.starts_with("~/") ? value.replace(0, 1, home) : value;
}

int dispatch(int argc, char** argv, const Commands& commands, Variables variables) {
  Options options;
  variables.insert({{"CXX", &options.compiler},
                    {"FROM", &options.from},
                    {"ONLY", &options.only},
                    {"JSON", &options.json},
                    {"FILE", &options.file},
                    {"ARGS", &options.arguments},
                    {"SEED", &options.seed},
                    {"SCHEDULES", &options.schedules},
                    {"BORROW", &options.borrow},
                    {"RACES", &options.races},
                    {"FRESH", &options.fresh},
                    {"GDB", &options.gdb},
                    {"RAW", &options.raw}});
  std::string command;
  CLI::App app("Use this through the Makefile: make help");
  app.add_option("command", command)->required();
  app.add_option("number", options.stage);
  for (const auto& variable : variables) {
    const std::string& name = variable.first;
    std::visit(
        [&](auto* value) {
          app.add_option("--" + name, *value)->envname(name)->transform(with_home_expanded);
        },
        variable.second);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    throw grader::Error("{}\nA count or seed is a number, and a switch is 0 or 1. See: make help",
                        grader::replace_all(error.what(), "--", ""));
  }
  if (!commands.contains(command)) throw grader::Error("There is no command \"{}\".", command);
  Session session(options);
  return commands.at(command)(session);
}

}  // namespace

int run_tool(int argc, char** argv, const Commands& commands, Variables variables) {
  try {
    return dispatch(argc, argv, commands, std::move(variables));
  } catch (const std::exception& error) {
    grader::clear_progress();
    fmt::print(stderr, "{}\n", grader::printable(error.what()));
    return kNoVerdict;
  }
}

}  // namespace tools
