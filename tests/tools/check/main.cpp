#include "tools/check/commands.hpp"
#include "tools/shared/command_line.hpp"

int main(int argc, char** argv) {
  using namespace tools;
  return run_tool(argc, argv,
                  {{"check", check},
                   {"start", start},
                   {"doctor", doctor},
                   {"demo", demo},
                   {"run", run},
                   {"explore", explore},
                   {"replay", replay}});
}
