// Paths are relative to the repository's root, where every command runs.
#pragma once

#include "grader/common.hpp"

namespace grader {

std::string read_file(const fs::path& path);

// Without a byte order mark, and with Unix line ends.
std::string as_text(std::string_view bytes);
std::string read_text(const fs::path& path);

// All or nothing, so that no reader and no interruption meets half a file.
void write_file(const fs::path& path, std::string_view content);

// Sorted. A missing folder has none.
std::vector<fs::path> files_in(const fs::path& folder, std::string_view extension);
std::vector<fs::path> files_under(const fs::path& folder, std::string_view extension);

// The names in `#include "name"` lines, and in `#include <name.hpp>` ones.
Strings included_names(std::string_view source);

// A private folder under build/, removed with this object or, after a kill, by a later run.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const fs::path& path() const { return path_; }
  fs::path operator/(const fs::path& name) const { return path_ / name; }

 private:
  fs::path path_;
  int lock_;
};

}  // namespace grader
