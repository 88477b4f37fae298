// Builds a student's code into something that runs.
#pragma once

#include "grader/build/workshop.hpp"
#include "grader/files.hpp"
#include "grader/result.hpp"
#include "grader/submission.hpp"

namespace grader {

// The files whose lines a report may quote, by the path that the student knows.
using OwnFiles = std::map<std::string, std::string>;

struct Executable {
  Scratch scratch;
  OwnFiles own_files;
  std::optional<Failure> failure;  // if it could not be built

  fs::path path() const { return scratch / "program"; }
};

enum class DebugInfo : std::uint8_t { lines, variables };

// Everything of ours that is linked with the exercise.
std::vector<Source> test_sources(const Exercise& exercise);

std::unique_ptr<Executable> build_tests(Workshop& workshop, const Parts& parts,
                                        DebugInfo debug_info = DebugInfo::lines);

struct LibraryFlags {
  Strings compile = {};
  Strings link = {};
};

// A single C or C++ file with a main. It may include the submission's exercises.
std::unique_ptr<Executable> build_program(Workshop& workshop, const fs::path& file,
                                          const Submission& submission, Profile profile,
                                          DebugInfo debug_info = DebugInfo::lines,
                                          const LibraryFlags& libraries = {});

}  // namespace grader
