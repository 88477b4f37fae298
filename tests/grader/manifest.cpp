// Reads the manifests.
#include "grader/course.hpp"
#include "grader/files.hpp"
#include "grader/toml_file.hpp"

namespace grader {
namespace {

constexpr std::uint32_t kUsualSchedules = 200;

using Node = toml::node_view<const toml::node>;

template <class Value>
Value required(const toml::table& table, const char* key) {
  if (const std::optional<Value> value = table[key].value<Value>()) return *value;
  throw Error("{}:{}: `{}` is missing or has the wrong type.", *table.source().path,
              table.source().begin.line, key);
}

Strings strings(Node node) {
  Strings values;
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& element : *array) values.push_back(element.value_or(std::string()));
  }
  return values;
}

std::vector<const toml::table*> tables(Node node) {
  std::vector<const toml::table*> values;
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& element : *array) {
      if (element.is_table()) values.push_back(element.as_table());
    }
  }
  return values;
}

void read_step(const toml::table& table, Stage& stage) {
  const auto usual_exercise = required<std::string>(table, "exercise");
  for (const toml::table* test : tables(table["tests"])) {
    stage.tests.push_back({.name = required<std::string>(*test, "name"),
                           .title = required<std::string>(*test, "title"),
                           .rule = required<std::string>(*test, "rule"),
                           .exercise = (*test)["exercise"].value_or(usual_exercise),
                           .points = required<int>(*test, "points"),
                           .schedules = (*test)["schedules"].value_or(kUsualSchedules),
                           .required = (*test)["required"].value_or(false),
                           .step = stage.steps.size()});
    const auto is_tested = [&](const Exercise& e) { return e.name == stage.tests.back().exercise; };
    if (std::none_of(stage.exercises.begin(), stage.exercises.end(), is_tested)) {
      throw Error("{}:{}: this stage has no exercise \"{}\".", *test->source().path,
                  test->source().begin.line, stage.tests.back().exercise);
    }
  }
  stage.steps.push_back(
      {required<std::string>(table, "title"), required<std::string>(table, "section")});
}

Stage read_stage(int number, const toml::table& manifest) {
  Stage stage;
  stage.number = number;
  stage.title = required<std::string>(manifest, "title");
  for (const toml::table* exercise : tables(manifest["exercise"])) {
    stage.exercises.push_back({.name = required<std::string>(*exercise, "name"),
                               .stage = number,
                               .builds_on = strings((*exercise)["builds_on"]),
                               .tests = strings((*exercise)["tests"]),
                               .models = strings((*exercise)["models"])});
  }
  for (const toml::table* step : tables(manifest["step"])) read_step(*step, stage);
  if (const toml::table* sections = manifest["sections"].as_table()) {
    for (const auto& [rule, section] : *sections) {
      stage.sections[std::string(rule.str())] = section.value_or(std::string());
    }
  }
  return stage;
}

}  // namespace

Course Course::load() {
  constexpr int kMostStages = 20;
  Course course;
  for (int number = 1; number <= kMostStages; ++number) {
    const std::string path = fmt::format("tests/stage{}/stage.toml", number);
    if (!fs::exists(path)) continue;
    course.stages.push_back(read_stage(number, read_toml(path)));
  }
  if (course.stages.empty()) throw Error("Run this from the course's top folder.");
  return course;
}

}  // namespace grader
