// A stage's hints, tests/stageN/hints.toml. All in the header, for the course's own tests too.
#pragma once

#include "grader/files.hpp"
#include "grader/result.hpp"
#include "grader/toml_file.hpp"

namespace tools {

using Hints = std::array<std::string, 3>;  // a question, the idea, the shape of the fix

class HintBook {
 public:
  explicit HintBook(const grader::Stage& stage)
      : path_(fmt::format("tests/stage{}/hints.toml", stage.number)) {
    for (const auto& [key, table] : grader::read_toml(path_)) read(std::string(key.str()), table);
  }

  const std::map<std::string, Hints>& all() const { return hints_; }

  // The most specific key that has hints.
  std::string key_for(const grader::Test& test, const grader::Failure& failure) const {
    grader::Strings keys;
    if (failure.kind != grader::Kind::todo) {
      if (names_general_rule(test, failure)) keys.push_back(failure.rule);
      keys.insert(keys.end(), {test.name, failure.rule, test.rule});
    }
    keys.push_back(fmt::format("step{}", test.step + 1));
    for (const std::string& key : keys) {
      if (hints_.contains(key)) return key;
    }
    throw grader::Error("{} has no [{}].", path_, keys.back());
  }

 private:
  // A failure that names no rule has been given its test's.
  static bool names_general_rule(const grader::Test& test, const grader::Failure& failure) {
    using grader::Kind;
    const Kind kind = failure.kind;
    return failure.rule.starts_with('G') && (failure.rule != test.rule || kind == Kind::data_race ||
                                             kind == Kind::use_after_destroy ||
                                             kind == Kind::thread_leak || kind == Kind::busy_wait);
  }

  void read(const std::string& key, const toml::node& table) {
    const toml::array* texts = table.at_path("hints").as_array();
    Hints& hints = hints_[key];
    for (std::size_t i = 0; i < hints.size(); ++i) {
      if (texts != nullptr && texts->size() == hints.size()) {
        hints[i] = (*texts)[i].value_or(std::string());
      }
      if (hints[i].empty()) throw grader::Error("{}: [{}] needs three `hints`.", path_, key);
    }
  }

  std::string path_;
  std::map<std::string, Hints> hints_;
};

}  // namespace tools
