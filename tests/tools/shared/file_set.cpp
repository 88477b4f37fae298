#include "tools/shared/file_set.hpp"

#include "grader/course.hpp"
#include "grader/files.hpp"
#include "grader/text.hpp"

namespace tools {

using namespace grader;

namespace {

bool is_there(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }
bool is_exercise(const std::string& path) { return path.starts_with("exercises/"); }

// A student's Channel.hpp is graded as channel.hpp, so a starter beside it would hide their work.
bool has_namesake(const fs::path& path) {
  const std::vector<fs::path> files = files_in(path.parent_path(), "");
  return std::any_of(files.begin(), files.end(), [&](const fs::path& file) {
    return canonical_name(file.filename()) == canonical_name(path.filename());
  });
}

std::string set_aside(const fs::path& folder, const std::string& path) {
  std::string name = path + ".yours";
  for (int copy = 2; is_there(folder / name); ++copy) name = fmt::format("{}.yours{}", path, copy);
  fs::rename(folder / path, folder / name);
  return name;
}

}  // namespace

std::string index_of(const FileSet& files) {
  std::string index;
  for (const auto& [path, content] : files) index += fingerprint(content) + ' ' + path + '\n';
  return index;
}

std::map<std::string, std::string> read_index(const fs::path& folder) {
  std::map<std::string, std::string> index;
  if (!fs::exists(folder / kHandoutIndex)) return index;
  std::istringstream lines(read_text(folder / kHandoutIndex));
  for (std::string print, path; lines >> print && std::getline(lines >> std::ws, path);) {
    if (!path.starts_with('/') && !contains(path, "..")) index[path] = print;
  }
  return index;
}

Changes lay_over(const fs::path& folder, const FileSet& handout) {
  std::map<std::string, std::string> before = read_index(folder);
  const auto is_unedited = [&](const std::string& path) {
    return fs::is_regular_file(folder / path) &&
           fingerprint(read_file(folder / path)) == before[path];
  };
  Changes changes;
  for (const auto& [path, content] : handout) {
    if (path == kHandoutIndex) continue;
    if (is_exercise(path) && (is_there(folder / path) || has_namesake(folder / path))) continue;
    if (is_there(folder / path)) {
      if (before[path] == fingerprint(content) || read_file(folder / path) == content) continue;
      if (!is_unedited(path)) changes.set_aside.push_back(set_aside(folder, path));
    }
    write_file(folder / path, content);
    changes.paths.push_back(path);
  }
  for (const auto& [path, print] : before) {
    if (handout.contains(path) || is_exercise(path) || !is_unedited(path)) continue;
    fs::remove(folder / path);
    changes.paths.push_back(path);
  }
  write_file(folder / kHandoutIndex, handout.at(kHandoutIndex));
  return changes;
}

void write_tarball(Runner& runner, const fs::path& path, const std::string& top_folder,
                   const FileSet& files) {
  const Scratch scratch;
  for (const auto& [name, content] : files) write_file(scratch / top_folder / name, content);
  const fs::path draft = scratch / "draft.tar.gz";
  output_of(runner, {"tar", "--sort=name", "--owner=0", "--group=0", "--numeric-owner", "-czf",
                     draft, "-C", scratch.path(), top_folder});
  write_file(path, read_file(draft));
}

std::string output_of(Runner& runner, const Strings& arguments) {
  Completed completed = runner.run({arguments});
  if (completed.ok()) return std::move(completed.output);
  throw Error("{} failed: {}", arguments.front(),
              completed.output.empty() ? "is it installed?" : trim(completed.output));
}

}  // namespace tools
