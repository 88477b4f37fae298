#include "tools/class/commands.hpp"
#include "tools/class/warden.hpp"
#include "tools/shared/command_line.hpp"

int main(int argc, char** argv) {
  using namespace tools;
  if (argc > 1 && argv[1] == kWardenCommand) return run_warden({argv + 2, argv + argc});

  Settings settings;
  const auto with_settings = [&](int (*command)(Session&, const Settings&)) {
    return [&settings, command](Session& session) { return command(session, settings); };
  };
  return run_tool(argc, argv,
                  {{"handout", with_settings(handout)},
                   {"grade", with_settings(grade)},
                   {"merge", with_settings(merge)},
                   {"gradescope", with_settings(gradescope)},
                   {"prepare-autograder", with_settings(prepare_autograder)},
                   {"run-autograder", with_settings(run_autograder)}},
                  {{"OUT", &settings.out},
                   {"STAGE", &settings.stage},
                   {"STAGES", &settings.stages},
                   {"RELEASE", &settings.release},
                   {"SUBMISSIONS", &settings.submissions},
                   {"GRADING", &settings.grading},
                   {"SHARD", &settings.shard},
                   {"SHARDS", &settings.shards},
                   {"SANDBOX", &settings.sandbox}});
}
