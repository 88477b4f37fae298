// `make reset`.
#include "grader/text.hpp"
#include "tools/student/commands.hpp"
#include "tools/student/starters.hpp"

namespace tools {

using namespace grader;

namespace {

// Making a folder fails if it exists, so no two resets can share one.
fs::path new_folder_for_copies(const fs::path& file) {
  const fs::path copies = student_folder() / "copies";
  fs::create_directories(copies);
  for (int number = 1;; ++number) {
    fs::path folder = copies / fmt::format("{}-{}", file.stem().string(), number);
    if (fs::create_directory(folder)) return folder;
  }
}

void require_students_folder(const Session& session) {
  const std::string& from = session.options.from;
  if (from.empty()) return;
  require_submission_folder(session.course, from);
  for (const char* courses_own : {"solutions", kStarters}) {
    if (fs::exists(courses_own) && fs::equivalent(from, courses_own)) {
      throw Error("FROM={} is a part of the course. Only your own work can be reset.", from);
    }
  }
}

}  // namespace

int reset(Session& session) {
  const fs::path file = starter_named(session.options.only);
  require_students_folder(session);
  const fs::path folder = work_folder(session.options);
  const std::string starter = read_file(kStarters / file);
  const std::set<fs::path> versions = saved_as(folder, {file})[file];
  const fs::path target = versions.size() == 1 ? *versions.begin() : folder / file;
  for (const fs::path& version : versions) {
    if (fs::is_regular_file(version)) continue;
    throw Error("{} is not an ordinary file. Move it away first.", version.string());
  }
  if (versions.size() == 1 && read_file(target) == starter) {
    print(printable(target.string()) + " is the starter already.\n");
    return kPassed;
  }

  for (const fs::path& version : versions) {
    const std::string bytes = read_file(version);
    const fs::path copy = new_folder_for_copies(file) / version.filename();
    write_durably(copy, bytes);
    print(printable(fmt::format("Your version is kept in {}\n", copy.string())));
    if (version != target) fs::remove(version);
  }
  write_file(target, starter);
  print(printable(target.string()) + " is the starter again. Reload it in your editor.\n");
  return kPassed;
}

}  // namespace tools
