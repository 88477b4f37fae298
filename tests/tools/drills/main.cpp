#include "tools/drills/commands.hpp"
#include "tools/shared/command_line.hpp"

int main(int argc, char** argv) {
  using namespace tools;
  return run_tool(argc, argv, {{"check", check_drills}, {"replay", replay_drill}});
}
