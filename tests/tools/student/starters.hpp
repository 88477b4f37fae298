// The files that a student edits: one for each under tests/starters/, graded or not.
#pragma once

#include "grader/common.hpp"

namespace tools {

inline constexpr const char* kStarters = "tests/starters";

// Each as it lies in a folder of exercises: stage2/channel.hpp.
std::vector<grader::fs::path> starters();

// By its name or its path. Throws an Error that lists what exists.
grader::fs::path starter_named(const std::string& only);

// For each of `files` that `folder` has, its paths there, whatever their case and separators.
std::map<grader::fs::path, std::set<grader::fs::path>> saved_as(
    const grader::fs::path& folder, const std::vector<grader::fs::path>& files);

}  // namespace tools
