#include "tools/shared/command_line.hpp"
#include "tools/student/commands.hpp"

namespace tools {
namespace {

int progress(Session& session) {
  CourseMap map(session);
  const Task* next = map.next();
  print(map.map_text(next, [](const grader::Stage&) { return true; }));
  print('\n' + map.progress_bar() + '\n' + map.next_text(next));
  return kPassed;
}

}  // namespace
}  // namespace tools

int main(int argc, char** argv) {
  using namespace tools;
  return run_tool(argc, argv,
                  {{"watch", watch},
                   {"hint", hint},
                   {"progress", progress},
                   {"reset", reset},
                   {"compare", compare}});
}
