#include "tools/class/selection.hpp"

#include <fnmatch.h>

#include "grader/files.hpp"
#include "grader/text.hpp"
#include "tools/class/leaks.hpp"

namespace tools {

using namespace grader;

namespace {

std::string read_template(const char* name) {
  return read_text(fs::path("tests/tools/class/templates") / name);
}

bool matches(const std::string& pattern, const std::string& path) {
  return fnmatch(pattern.c_str(), path.c_str(), contains(pattern, "**") ? 0 : FNM_PATHNAME) == 0;
}

Strings filled_in(const std::string& line, const StageNumbers& stages,
                  const StageNumbers& released) {
  const bool by_stage = contains(line, "{stage}");
  if (!by_stage && !contains(line, "{released}")) return {line};
  Strings lines;
  for (const int number : by_stage ? stages : released) {
    lines.push_back(replace_all(line, by_stage ? "{stage}" : "{released}", std::to_string(number)));
  }
  return lines;
}

void follow(const std::string& rule, FileSet& files) {
  if (rule.starts_with('!')) {
    std::erase_if(files, [&](const auto& file) { return matches(rule.substr(1), file.first); });
    return;
  }
  const std::size_t arrow = rule.find(" -> ");
  const std::string pattern = rule.substr(0, arrow);
  const fs::path folder = fs::path(pattern.substr(0, pattern.find('*'))).parent_path();
  for (const std::string path :
       contains(pattern, "*") ? files_under(folder, "") : std::vector<fs::path>{pattern}) {
    // A link could lead anywhere, solutions/ included.
    if (!matches(pattern, path) || !fs::is_regular_file(fs::symlink_status(path))) continue;
    const std::size_t third_folder = path.find('/', path.find('/') + 1);
    files[arrow == std::string::npos ? path : rule.substr(arrow + 4) + path.substr(third_folder)] =
        read_file(path);
  }
}

std::string readme(const Course& course, const StageNumbers& stages, const StageNumbers& released) {
  std::string rows;
  for (const Stage& stage : course.stages) {
    if (!stages.contains(stage.number)) continue;
    Strings links;
    for (const Exercise& exercise : stage.exercises) {
      links.push_back(fmt::format("[{}]({})", exercise.file(), exercise.in("exercises").string()));
    }
    rows += fmt::format("| {} | [{}]({}) | {} |\n", stage.number, stage.title,
                        stage.lesson().string(), join(links, ", "));
  }
  const std::string references = fmt::format(
      "`solutions/` holds the references of stage{} {}. A later stage borrows one by itself if\n"
      "your own file is missing or still the starter, and so does your instructor's grading.\n"
      "`BORROW=1` borrows them in any case, but only on your machine.\n",
      released.size() == 1 ? "" : "s", fmt::join(released, ", "));
  return replace_all(replace_all(read_template("README.md"), "@STAGES@", rows), "@RELEASED@",
                     released.empty() ? "" : references + '\n');
}

// Without the targets that test the course itself.
std::string student_makefile(const std::string& makefile) {
  std::string kept;
  bool in_dropped_rule = false;
  for (const std::string_view line : lines_of(makefile)) {
    if (!line.empty() && !line.starts_with('\t')) {
      in_dropped_rule = line.starts_with("test") || line.starts_with("lint:");
    }
    if (in_dropped_rule || line.starts_with("  make test") || line.starts_with("  make lint")) {
      continue;
    }
    kept.append(line).push_back('\n');
  }
  return replace_all(kept, " test test-seeds test-drills lint", "");
}

bool leads_somewhere(const std::string& page, const std::string& target, const FileSet& files) {
  const std::string file = target.substr(0, target.find('#'));
  if (file.empty() || contains(file, ":")) return true;
  const std::string path = (fs::path(page).parent_path() / file).lexically_normal();
  const auto below = files.lower_bound(path.ends_with('/') ? path : path + '/');
  return files.contains(path) || (below != files.end() && below->first.starts_with(path));
}

// A link to what was left out keeps only its words. Code, where "](" is a lambda, is left alone.
std::string without_dead_links(const std::string& page, const FileSet& files) {
  std::string text = files.at(page);
  bool in_code = false;
  std::size_t opening = std::string::npos;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '`') in_code = !in_code;
    if (in_code) continue;
    if (text[at] == '[') opening = at;
    if (opening == std::string::npos || text.compare(at, 2, "](") != 0) continue;
    const std::size_t end = text.find(')', at);
    if (end != std::string::npos &&
        !leads_somewhere(page, text.substr(at + 2, end - at - 2), files)) {
      text.erase(at, end + 1 - at).erase(opening, 1);
      at -= 2;
    }
    opening = std::string::npos;
  }
  return text;
}

}  // namespace

FileSet handout_files(const Course& course, const StageNumbers& stages,
                      const StageNumbers& released) {
  FileSet files;
  std::istringstream list(read_template("handout.txt"));
  for (std::string line; std::getline(list, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    for (const std::string& rule : filled_in(line, stages, released)) follow(rule, files);
  }
  files["Makefile"] = student_makefile(files["Makefile"]);
  files["README.md"] = readme(course, stages, released);
  files[".github/workflows/check.yml"] = read_template("check.yml");
  for (auto& [path, content] : files) {
    if (path.ends_with(".md")) content = without_dead_links(path, files);
  }
  require_no_leak(files);
  return files;
}

}  // namespace tools
