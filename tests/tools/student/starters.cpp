#include "tools/student/starters.hpp"

#include "grader/course.hpp"
#include "grader/files.hpp"
#include "grader/text.hpp"

namespace tools {

using namespace grader;

std::vector<fs::path> starters() {
  std::vector<fs::path> files;
  for (const fs::path& file : files_under(kStarters, "")) {
    files.push_back(file.lexically_relative(kStarters));
  }
  return files;
}

fs::path starter_named(const std::string& only) {
  std::map<fs::path, Strings> names;
  for (const fs::path& file : starters()) {
    if (canonical_name(file.stem()) == canonical_name(fs::path(only).stem())) return file;
    names[*file.begin()].push_back(file.stem());
  }
  std::string list;
  for (const auto& [stage, of_stage] : names) {
    list += fmt::format("\n  {:8}{}", stage.string(), trim(wrap(join(of_stage, ", "), 10)));
  }
  throw Error("{} ONLY can be:{}",
              only.empty() ? "Name a drill or an exercise, as in ONLY=channel."
                           : fmt::format("There is no drill or exercise \"{}\".", only),
              list);
}

std::map<fs::path, std::set<fs::path>> saved_as(const fs::path& folder,
                                                const std::vector<fs::path>& files) {
  std::map<std::string, fs::path> wanted;
  for (const fs::path& file : files) wanted[canonical_name(file)] = file;
  std::map<fs::path, std::set<fs::path>> found;
  // Enters only folders on the way to a wanted file.
  const std::function<void(const fs::path&)> search = [&](const fs::path& inside) {
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / inside, unreadable)) {
      const fs::path path = inside / entry.path().filename();
      const std::string name = canonical_name(path);
      if (wanted.contains(name)) found[wanted[name]].insert(entry.path());
      const auto below = wanted.lower_bound(name + '/');
      if (below != wanted.end() && below->first.starts_with(name + '/')) search(path);
    }
  };
  search("");
  return found;
}

}  // namespace tools
