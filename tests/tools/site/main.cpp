#include "tools/shared/command_line.hpp"
#include "tools/site/commands.hpp"

int main(int argc, char** argv) {
  using namespace tools;
  return run_tool(argc, argv, {{"site", build_site}, {"check-docs", check_docs}});
}
