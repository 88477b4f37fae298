// Code that lessons and quizzes quote. All in the header, since several tools use it.
#pragma once

#include "grader/files.hpp"
#include "grader/text.hpp"

namespace tools {

// "examples/file.cpp#region": the lines between `// [region]` and `// [/region]`, or all.
struct Snippet {
  std::string file;
  std::string region;

  static Snippet named(std::string_view name) {
    const std::size_t hash = std::min(name.find('#'), name.size());
    return {std::string(name.substr(0, hash)),
            std::string(name.substr(std::min(hash + 1, name.size())))};
  }

  // From the `<!-- snippet: name -->` above a fence.
  static std::optional<Snippet> marked_by(std::string_view line) {
    constexpr std::string_view kMarker = "<!-- snippet: ";
    if (!line.starts_with(kMarker)) return std::nullopt;
    line.remove_prefix(kMarker.size());
    return named(line.substr(0, line.find(' ')));
  }

  // Without markers or common indentation.
  std::string code(const grader::fs::path& folder) const {
    const std::string source = grader::read_text(folder / file);
    std::vector<std::string_view> kept;
    bool inside = region.empty();
    std::size_t indent = std::string::npos;
    for (const std::string_view line : grader::lines_of(source)) {
      const std::string_view bare = grader::trim(line);
      if (bare == "// [" + region + "]") inside = true;
      if (bare == "// [/" + region + "]") inside = false;
      if (!inside || (bare.starts_with("// [") && bare.ends_with(']'))) continue;
      kept.push_back(line);
      indent = std::min(indent, line.find_first_not_of(' '));
    }
    if (kept.empty()) {
      throw grader::Error("{} has no region \"{}\".", (folder / file).string(), region);
    }
    std::string text;
    for (const std::string_view line : kept) {
      text.append(line.substr(std::min(indent, line.size()))).append("\n");
    }
    return text;
  }
};

}  // namespace tools
