// Looks through what a student handed in. Archives are read in memory and nothing is unpacked to
// disk, so no name or link in one can reach anything.
#pragma once

#include "grader/common.hpp"

namespace tools {

struct FoundFile {
  grader::fs::path path;  // within the submission
  std::string bytes;
  std::string problem;  // why there are no bytes: "is larger than 1 MB"
  bool is_in_inner_archive = false;
};

struct Findings {
  std::vector<FoundFile> files;  // by path
  grader::Strings unopened;      // a sentence on each inner archive that could not be read
};

using Wanted = std::function<bool(const grader::fs::path&)>;

// "alice" of "alice.tar.gz"; nothing unless the ending is a known archive's.
std::optional<std::string> archive_stem(const std::string& name);

// What systems leave behind: .git, .DS_Store, __MACOSX.
bool is_litter(const std::string& name);

enum class InnerArchives : std::uint8_t { skip, open };

// The wanted files of a folder or archive. Throws an Error, worded for the student, if it is
// damaged or too large.
Findings find_files(const grader::fs::path& submission, const Wanted& wanted, InnerArchives inner);

}  // namespace tools
