// The course as its manifests, tests/stageN/stage.toml, describe it.
#pragma once

#include "grader/common.hpp"

namespace grader {

struct Test {
  std::string name;  // GoogleTest's
  std::string title;
  std::string rule;
  std::string exercise;
  int points = 0;
  std::uint32_t schedules = 0;
  bool required = false;  // if it fails, its exercise earns nothing
  std::size_t step = 0;   // index into the stage's
};

struct Step {
  std::string title;
  std::string section;  // of the lesson
};

struct Exercise {
  std::string name;
  int stage = 0;
  Strings builds_on;  // parts that its adapter needs, whatever the student includes
  Strings tests;      // sources, under tests/
  Strings models;

  std::string file() const { return name + ".hpp"; }
  fs::path in(const fs::path& folder) const {
    return folder / fmt::format("stage{}", stage) / file();
  }
  fs::path adapter() const { return fmt::format("tests/stage{}/{}_adapter.cpp", stage, name); }
  fs::path starter() const { return in("tests/starters"); }
};

struct Stage {
  int number = 0;
  std::string title;
  std::vector<Exercise> exercises;
  std::vector<Step> steps;
  std::vector<Test> tests;
  std::map<std::string, std::string> sections;  // of the lesson, by rule

  fs::path lesson() const { return fmt::format("lessons/stage{}/README.md", number); }
  std::vector<const Test*> tests_of(const Exercise& exercise) const;
  // The lesson's section to reread when `test` finds `rule` broken.
  const std::string& section_for(const Test& test, const std::string& rule) const;
};

struct Course {
  std::vector<Stage> stages;

  static Course load();

  // These throw an Error that lists what exists.
  const Stage& stage(const std::string& number) const;
  const Exercise& exercise(const std::string& name) const;
  // All of the stage's if `only` is empty.
  std::vector<const Exercise*> select(const Stage& stage, const std::string& only) const;

  const Stage& stage_of(const Exercise& exercise) const;
  std::vector<const Exercise*> exercises() const;  // in course order
};

// File names compare alike whatever their letter case and separators.
std::string canonical_name(const std::string& name);

// As the starters and lessons/rules.md state it. Empty if there is no such rule.
std::string rule_text(const Course& course, const std::string& rule);

}  // namespace grader
