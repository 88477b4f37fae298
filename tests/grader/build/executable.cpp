#include "grader/build/executable.hpp"

#include "grader/build/assembly.hpp"
#include "grader/progress.hpp"

namespace grader {

std::vector<Source> test_sources(const Exercise& exercise) {
  std::vector<Source> sources;
  for (const std::string& file : exercise.tests)
    sources.push_back({"tests/" + file, Profile::tests});
  for (const std::string& file : exercise.models) {
    sources.push_back({"tests/" + file, Profile::unobserved});
  }
  add_folders(sources, {"tests/support", "tests/model"});
  add_explorer(sources);
  return sources;
}

std::unique_ptr<Executable> build_tests(Workshop& workshop, const Parts& parts,
                                        DebugInfo debug_info) {
  const Exercise& exercise = *parts.front().exercise;
  Assembly assembly(workshop, Profile::exercise, parts);
  show_progress("Compiling " + exercise.file());
  assembly.compile_exercise(exercise.adapter(), debug_info);
  return assembly.link(test_sources(exercise), {"-l:libgtest.a", "-l:libboost_context.a"});
}

}  // namespace grader
