// Files held in memory on their way into a handout, a student's copy or an archive.
#pragma once

#include "grader/build/runner.hpp"

namespace tools {

using FileSet = std::map<std::string, std::string>;  // contents, by relative path

// In a handout: each file's fingerprint as it was handed out, which tells later edits apart.
inline constexpr const char* kHandoutIndex = ".handout";

std::string index_of(const FileSet& files);
// Fingerprints, by path. Empty if the folder is no handout.
std::map<std::string, std::string> read_index(const grader::fs::path& folder);

struct Changes {
  grader::Strings paths;      // written or removed
  grader::Strings set_aside;  // the new names of edited course files that had to make way
};

// Brings the folder up to a handout. Nothing under exercises/ is ever replaced or removed, and no
// edit to any other file is lost.
Changes lay_over(const grader::fs::path& folder, const FileSet& handout);

// A .tar.gz with everything inside `top_folder`. It is whole or absent.
void write_tarball(grader::Runner& runner, const grader::fs::path& path,
                   const std::string& top_folder, const FileSet& files);

// The output of a command that must succeed.
std::string output_of(grader::Runner& runner, const grader::Strings& arguments);

}  // namespace tools
