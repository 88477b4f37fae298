// One run of an executable that has the explorer in it.
#pragma once

#include "explorer/records.hpp"
#include "grader/build/executable.hpp"

namespace grader {

struct Trial {
  const Executable& executable;
  Strings arguments = {};
  std::uint64_t seed = 0;
  std::uint32_t schedules = 0;  // 0 leaves it to the executable
  bool allow_races = false;
};

// Some of a test's schedules.
struct Slice {
  const Test* test;
  std::uint64_t seed;
  std::uint32_t schedules;
};

Trial trial_of(const Executable& executable, const Test& test, std::uint64_t seed);

struct Verdict {
  std::optional<Failure> failure;  // its rule is empty unless the failure itself names one
  explorer::Outcome outcome;
  fs::path story_file;  // of an explained failure that can be replayed
};

enum class Explain : std::uint8_t { no, yes };

Verdict run_trial(Workshop& workshop, const Trial& trial, Explain explain);

// Runs the slices in turn, quicker than as trials, and tells how many passed before one did not.
// It says nothing of that one, which may not even have begun.
std::size_t count_passes(Workshop& workshop, const Executable& executable,
                         std::span<const Slice> slices);

// Runs the story's schedule on real threads, with no search around it.
Command replay_command(const Trial& trial, const fs::path& story_file);

}  // namespace grader
