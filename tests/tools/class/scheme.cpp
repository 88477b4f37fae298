#include "tools/class/scheme.hpp"

#include "grader/text.hpp"
#include "grader/toml_file.hpp"

namespace tools {

using namespace grader;

namespace {

constexpr int kUsualSchedules = 200;
constexpr int kLargestNumber = 1'000'000;

[[noreturn]] void reject(const toml::node& node, const std::string& why) {
  throw Error("{}:{}: {}", *node.source().path, node.source().begin.line, why);
}

// A misspelt key must not silently leave the points as they were.
const toml::table& table_with(const toml::node& node, const Strings& keys) {
  if (!node.is_table()) reject(node, "this must be a table.");
  for (const auto& [key, value] : *node.as_table()) {
    if (std::find(keys.begin(), keys.end(), key.str()) != keys.end()) continue;
    reject(value, fmt::format("`{}` is not one of: {}.", key.str(), join(keys, ", ")));
  }
  return *node.as_table();
}

const toml::node& entry(const toml::table& table, const char* key) {
  if (!table.contains(key)) reject(table, fmt::format("`{}` is missing.", key));
  return *table.get(key);
}

std::string text_at(const toml::table& table, const char* key) {
  const toml::node& node = entry(table, key);
  if (!node.is_string()) reject(node, fmt::format("`{}` must be a string.", key));
  return node.as_string()->get();
}

int number_in(const toml::node& node, int least) {
  const std::int64_t number = node.is_integer() ? node.as_integer()->get() : -1;
  if (number < least || number > kLargestNumber) {
    reject(node, fmt::format("this must be a whole number from {} to {}.", least, kLargestNumber));
  }
  return static_cast<int>(number);
}

void change_points(const toml::node& points, Stage& stage) {
  Strings names;
  for (const Test& test : stage.tests) names.push_back(test.name);
  const toml::table& table = table_with(points, names);
  for (Test& test : stage.tests) {
    if (const toml::node* value = table.get(test.name)) test.points = number_in(*value, 0);
  }
}

void add_private_test(const toml::node& node, const fs::path& folder, Stage& stage,
                      FileSet& files) {
  const toml::table& table =
      table_with(node, {"exercise", "file", "name", "title", "rule", "points", "schedules"});
  const Test test{
      .name = text_at(table, "name"),
      .title = text_at(table, "title"),
      .rule = text_at(table, "rule"),
      .exercise = text_at(table, "exercise"),
      .points = number_in(entry(table, "points"), 0),
      .schedules = static_cast<std::uint32_t>(
          table.contains("schedules") ? number_in(entry(table, "schedules"), 1) : kUsualSchedules),
      .step = stage.steps.size() - 1};
  const auto exercise = std::find_if(stage.exercises.begin(), stage.exercises.end(),
                                     [&](const Exercise& e) { return e.name == test.exercise; });
  if (exercise == stage.exercises.end()) {
    reject(node, fmt::format("stage {} has no exercise \"{}\".", stage.number, test.exercise));
  }
  for (const Test& other : stage.tests) {
    if (other.name == test.name) reject(node, "another test has this name.");
  }
  const fs::path file = fs::path(text_at(table, "file")).lexically_normal();
  if (file.extension() != ".cpp" || file.is_absolute() || *file.begin() == "..") {
    reject(node, "`file` must name a .cpp file in this file's folder.");
  }
  const std::string& text = files[file] = read_text(folder / file);
  const fs::path copy = "build/private" / fs::path(fingerprint(text)) / file.filename();
  write_file(copy, text);
  const std::string source = ".." / copy;  // as seen from tests/
  std::erase(exercise->tests, source);
  exercise->tests.push_back(source);
  stage.tests.push_back(test);
}

}  // namespace

StageNumbers stage_numbers(const Course& course, std::string_view variable,
                           const std::string& value) {
  StageNumbers numbers;
  std::istringstream ranges(value);
  try {
    for (std::string range; std::getline(ranges, range, ',');) {
      const std::size_t dash = range.find('-');
      const int first = course.stage(range.substr(0, dash)).number;
      const int last = course.stage(range.substr(dash + 1)).number;
      if (last < first) throw Error("The lower number comes first.");
      for (const Stage& stage : course.stages) {
        if (stage.number >= first && stage.number <= last) numbers.insert(stage.number);
      }
    }
  } catch (const Error& error) {
    throw Error("{}={} is not a range of stages, such as 1-2. {}", variable, value, error.what());
  }
  return numbers;
}

Scheme::Scheme(const Session& session, const Settings& settings)
    : course_(session.course),
      seed_(session.options.seed),
      released_(stage_numbers(course_, "RELEASE", settings.release)) {
  if (settings.stage.empty()) throw Error("Name the stage to grade, such as STAGE=3.");
  stage_ = &course_.stages[&course_.stage(settings.stage) - course_.stages.data()];
  std::erase_if(released_, [this](int later) { return later > stage_->number; });
  if (!settings.grading.empty()) apply_grading(settings.grading);
}

void Scheme::apply_grading(const fs::path& file) {
  private_files_["grading.toml"] = read_text(file);
  const toml::table grading = read_toml(file);
  table_with(grading, {"points", "test"});
  if (const toml::node* points = grading.get("points")) change_points(*points, *stage_);
  if (const toml::node* tests = grading.get("test")) {
    if (!tests->is_array()) reject(*tests, "each private test begins with [[test]].");
    stage_->steps.push_back({"Private tests", stage_->steps.front().section});
    for (const toml::node& test : *tests->as_array()) {
      add_private_test(test, file.parent_path(), *stage_, private_files_);
    }
  }
}

std::string Scheme::identity() const {
  std::string facts = fmt::format("{} {} {}", stage_->number, seed_, fmt::join(released_, ","));
  Strings folders{"lessons/given", "tests/explorer", "tests/model",
                  "tests/support", "tests/grader",   "tests/tools/class"};
  for (int number = 1; number <= stage_->number; ++number) {
    folders.push_back(fmt::format("tests/stage{}", number));
    folders.push_back(fmt::format("tests/starters/stage{}", number));
    if (released_.contains(number)) folders.push_back(fmt::format("solutions/stage{}", number));
  }
  for (const std::string& folder : folders) {
    for (const char* ending : {"pp", ".toml"}) {
      for (const fs::path& file : files_under(folder, ending)) facts += read_text(file);
    }
  }
  return fingerprint(facts + index_of(private_files_));
}

}  // namespace tools
