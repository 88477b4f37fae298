#include "tools/class/leaks.hpp"

#include "grader/files.hpp"
#include "grader/text.hpp"

namespace tools {

using namespace grader;

namespace {

// Shorter lines, or fewer, are idioms that any lesson may use.
constexpr std::size_t kShortestLine = 20;
constexpr std::size_t kFewestLines = 4;

using Lines = std::set<std::string>;

// Of code only, and the same however it is indented or commented.
Lines lines_in(const std::string& text) {
  Lines lines;
  for (const std::string_view line : lines_of(text)) {
    std::string code(line.substr(0, line.find("//")));
    std::erase_if(code, [](char c) { return c == ' ' || c == '\t' || c == '\r'; });
    if (code.size() >= kShortestLine && !code.starts_with('#')) lines.insert(std::move(code));
  }
  return lines;
}

fs::path starter_of(const fs::path& secret) {
  if (*secret.begin() == "solutions") {
    return "tests/starters" / secret.lexically_relative("solutions");
  }
  const fs::path exercise = secret.parent_path().parent_path().lexically_relative("tests/corpus");
  return ("tests/starters" / exercise).replace_extension(".hpp");
}

}  // namespace

void require_no_leak(const FileSet& files) {
  std::map<std::string, Strings> holders;
  for (const auto& [path, content] : files) {
    if (path.starts_with("solutions/")) continue;
    for (const std::string& line : lines_in(content)) holders[line].push_back(path);
  }
  std::vector<fs::path> secrets = files_under("solutions", "pp");
  for (const fs::path& path : files_under("tests/corpus", "pp")) {
    if (path.parent_path().filename() == "right") secrets.push_back(path);
  }
  for (const fs::path& secret : secrets) {
    if (files.contains(secret)) continue;
    Lines distinctive = lines_in(read_text(secret));
    const std::string starter = fs::exists(starter_of(secret)) ? read_text(starter_of(secret)) : "";
    if (starter == read_text(secret) && starter_of(secret).filename() == secret.filename() &&
        files.contains(starter_of(secret))) {
      throw Error("Nothing was written: {} is the solution itself.", starter_of(secret).string());
    }
    for (const std::string& line : lines_in(starter)) distinctive.erase(line);

    std::map<std::string, std::size_t> shared;
    for (const std::string& line : distinctive) {
      for (const std::string& path : holders[line]) ++shared[path];
    }
    for (const auto& [path, count] : shared) {
      if (count < kFewestLines || 2 * count <= distinctive.size()) continue;
      throw Error("Nothing was written: {} holds {} of the {} distinctive lines of {}.", path,
                  count, distinctive.size(), secret.string());
    }
  }
}

}  // namespace tools
