#include "grader/course.hpp"

#include "grader/files.hpp"
#include "grader/text.hpp"

namespace grader {
namespace {

// The lines from the one that starts with `opening`, for as long as they start with `indent`.
std::string paragraph(const std::string& text, const std::string& opening,
                      std::string_view indent) {
  const std::size_t start = text.find("\n" + opening);
  if (start == std::string::npos) return "";
  const auto lines = lines_of(std::string_view(text).substr(start + 1 + opening.size()));
  std::string joined(lines.front());
  for (std::size_t i = 1; i < lines.size() && lines[i].starts_with(indent); ++i) {
    joined.append(" ").append(trim(lines[i].substr(indent.size())));
  }
  return joined;
}

Strings names_of(const std::vector<const Exercise*>& exercises) {
  Strings names;
  for (const Exercise* exercise : exercises) names.push_back(exercise->name);
  return names;
}

}  // namespace

std::vector<const Test*> Stage::tests_of(const Exercise& exercise) const {
  std::vector<const Test*> own;
  for (const Test& test : tests) {
    if (test.exercise == exercise.name) own.push_back(&test);
  }
  return own;
}

const std::string& Stage::section_for(const Test& test, const std::string& rule) const {
  for (const std::string& candidate : {rule, test.rule}) {
    if (const auto found = sections.find(candidate); found != sections.end()) return found->second;
  }
  return steps[test.step].section;
}

const Stage& Course::stage(const std::string& number) const {
  std::string list;
  for (const Stage& stage : stages) {
    if (std::to_string(stage.number) == number) return stage;
    list += fmt::format("\n  stage{}  {}", stage.number, stage.title);
  }
  throw Error("There is no stage \"{}\". The stages are:{}", number, list);
}

const Exercise& Course::exercise(const std::string& name) const {
  const std::string wanted = canonical_name(fs::path(name).stem());
  for (const Exercise* exercise : exercises()) {
    if (canonical_name(exercise->name) == wanted) return *exercise;
  }
  throw Error("There is no exercise \"{}\". The exercises are: {}.", name,
              join(names_of(exercises()), ", "));
}

std::vector<const Exercise*> Course::select(const Stage& stage, const std::string& only) const {
  std::vector<const Exercise*> all;
  for (const Exercise& exercise : stage.exercises) all.push_back(&exercise);
  if (only.empty()) return all;
  std::string elsewhere;
  for (const Exercise* exercise : exercises()) {
    if (canonical_name(exercise->name) != canonical_name(fs::path(only).stem())) continue;
    if (exercise->stage == stage.number) return {exercise};
    elsewhere = fmt::format(" It belongs to stage {}.", exercise->stage);
  }
  const fs::path name = fs::path(only).stem().concat(".cpp");
  const fs::path starters = fmt::format("tests/starters/stage{}", stage.number);
  if (fs::exists(starters / "drills" / name)) {
    elsewhere = fmt::format(" It is a drill, for `make drills-stage{}`.", stage.number);
  } else if (fs::exists(starters / name)) {
    elsewhere = " It is not graded; its lesson says how to run it.";
  }
  throw Error("Stage {} has no exercise \"{}\".{} ONLY can be: {}.", stage.number, only, elsewhere,
              join(names_of(all), ", "));
}

const Stage& Course::stage_of(const Exercise& exercise) const {
  return stage(std::to_string(exercise.stage));
}

std::vector<const Exercise*> Course::exercises() const {
  std::vector<const Exercise*> all;
  for (const Stage& stage : stages) {
    for (const Exercise& exercise : stage.exercises) all.push_back(&exercise);
  }
  return all;
}

std::string canonical_name(const std::string& name) {
  std::string canonical = lower_case(name);
  std::erase_if(canonical, [](char c) { return c == '_' || c == '-' || c == ' '; });
  return canonical;
}

std::string rule_text(const Course& course, const std::string& rule) {
  std::string text = paragraph(read_text("lessons/rules.md"), "- **" + rule + "** ", "  ");
  for (const Exercise* exercise : course.exercises()) {
    if (!text.empty()) break;
    text = paragraph(read_text(exercise->starter()), "// " + rule + "  ", "//   ");
  }
  return text;
}

}  // namespace grader
