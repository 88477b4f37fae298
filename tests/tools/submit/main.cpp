#include "tools/shared/command_line.hpp"
#include "tools/submit/commands.hpp"

int main(int argc, char** argv) {
  using namespace tools;
  std::string out;
  return run_tool(argc, argv,
                  {{"submit", [&](Session& session) { return submit(session, out); }},
                   {"update", update},
                   {"junit", junit}},
                  {{"OUT", &out}});
}
