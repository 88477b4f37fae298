#include "tools/selftest/classroom.hpp"

namespace selftest {

std::string shell(const fs::path& folder, const std::string& script) {
  fs::create_directories(folder);
  const Completed completed = workshop().runner().run(
      {{"sh", "-ec", fmt::format("cd {}\n{}", shell_quoted(folder), script)},
       {{"MAKEFLAGS", ""}, {"MAKELEVEL", ""}}});
  EXPECT_TRUE(completed.ok()) << script << '\n' << completed.output;
  return completed.output;
}

std::string pool_that_first(const std::string& statements) {
  std::string text = solution("naive_pool");
  for (const char* header : {"arpa/inet.h", "fcntl.h", "signal.h", "sys/mman.h", "unistd.h"}) {
    text += fmt::format("#include <{}>\n", header);
  }
  return text + "static const int first = [] {\n" + statements + "\nreturn 0; }();\n";
}

void Classroom::hand_in(const fs::path& file, const std::string& text) const {
  write_file(path("in") / file, text);
}

Completed Classroom::grade(const Strings& variables, const std::string& out) const {
  return make(Strings{"grade", "SUBMISSIONS=" + path("in").string(), "OUT=" + path(out).string()} +
              variables);
}

std::string Classroom::row(const std::string& student, const std::string& out) const {
  const std::string csv = read_text(path(out) / "grades.csv");
  const std::string start = '"' + student + "\",";
  for (const std::string_view line : lines_of(csv)) {
    if (line.starts_with(start)) return std::string(line.substr(start.size()));
  }
  return "no such row in " + csv;
}

}  // namespace selftest
