#include "tools/selftest/corpus.hpp"

namespace selftest {

std::string Specimen::field(std::string_view name) const {
  const std::string text = read_text(path);
  for (const std::string_view line : lines_of(text)) {
    if (line.starts_with("--- ")) break;
    if (line.starts_with(fmt::format("{}: ", name)))
      return std::string(line.substr(name.size() + 2));
  }
  return "";
}

std::string Specimen::source() const {
  if (path.extension() != ".patch") return read_text(path);
  const std::string style = field("Base");
  const fs::path base =
      style.empty() ? exercise->in("solutions") : path.parent_path().parent_path() / style;
  const Completed patched = workshop().runner().run(
      {{"patch", "--silent", "--fuzz=0", "--reject-file=-", "--output=-", base, path}});
  if (!patched.ok()) throw Error("{} does not apply any more.", path.string());
  return patched.output;
}

std::vector<Specimen> corpus(Expected expected) {
  std::vector<Specimen> specimens;
  for (const Exercise* exercise : course().exercises()) {
    const fs::path folder = exercise->in(variable("CORPUS", "tests/corpus")).replace_extension() /
                            (expected == Expected::right ? "right" : "wrong");
    for (const fs::path& path : files_in(folder, "")) {
      if (contains(path.native(), variable("ONLY"))) specimens.push_back({exercise, path});
    }
  }
  return specimens;
}

}  // namespace selftest
