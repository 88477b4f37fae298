// Options come from the environment too: that is how make passes its variables without quoting.
#include <CLI/CLI.hpp>

#include "grader/progress.hpp"
#include "grader/text.hpp"
#include "tools/check/commands.hpp"

using namespace check_tool;

namespace {

template <class Value>
CLI::Option* add_variable(CLI::App& app, const std::string& name, Value& value) {
  return app.add_option("--" + grader::lower_case(name), value)->envname(name);
}

void add_variables(CLI::App& app, Options& options) {
  add_variable(app, "CXX", options.compiler);
  add_variable(app, "FROM", options.from);
  add_variable(app, "ONLY", options.only);
  add_variable(app, "JSON", options.json);
  add_variable(app, "FILE", options.file);
  add_variable(app, "ARGS", options.arguments);
  add_variable(app, "SEED", options.seed);
  add_variable(app, "SCHEDULES", options.schedules);
  add_variable(app, "BORROW", options.borrow);
  add_variable(app, "RACES", options.races);
  add_variable(app, "FRESH", options.fresh);
  add_variable(app, "GDB", options.gdb);
  add_variable(app, "RAW", options.raw);
}

int dispatch(int argc, char** argv) {
  const std::map<std::string, int (*)(Session&)> commands{{"check", check},   {"start", start},
                                                          {"doctor", doctor}, {"demo", demo},
                                                          {"run", run},       {"explore", explore}};
  Options options;
  std::string command;
  CLI::App app("Use this through the Makefile: make help");
  app.add_option("command", command)->required();
  app.add_option("stage", options.stage);
  add_variables(app, options);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    throw grader::Error("{}\nSEED and SCHEDULES take a number, switches 0 or 1. See: make help",
                        error.what());
  }
  if (command == "replay") return replay(options);
  if (!commands.contains(command)) throw grader::Error("There is no command \"{}\".", command);
  Session session(options);
  return commands.at(command)(session);
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return dispatch(argc, argv);
  } catch (const std::exception& error) {
    grader::clear_progress();
    std::fprintf(stderr, "%s\n", grader::printable(error.what()).c_str());
    return kNoVerdict;
  }
}
