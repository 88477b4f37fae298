// Reads lessons/stageN/quiz.toml, for the terminal and for the site.
#pragma once

#include "grader/course.hpp"
#include "grader/toml_file.hpp"
#include "tools/quiz/snippet.hpp"

namespace tools {

// All text is Markdown.
struct Answer {
  std::string text;
  std::string why;
  bool correct = false;
};

struct Question {
  std::string text;  // with its snippet, as a fence
  std::vector<Answer> answers;
};

inline constexpr std::string_view kAnswerLetters = "abcdefghi";

inline grader::fs::path quiz_file(const grader::Stage& stage) {
  return stage.lesson().parent_path() / "quiz.toml";
}

namespace quiz_format {

[[noreturn]] inline void reject(const toml::node& node, std::string_view reason) {
  throw grader::Error("{}:{}: {}", *node.source().path, node.source().begin.line, reason);
}

inline std::string text_of(const toml::table& table, const char* key) {
  const std::string text = table[key].value_or(std::string());
  if (grader::trim(text).empty()) reject(table, fmt::format("`{}` is missing or empty.", key));
  return std::string(grader::trim(text));
}

inline const toml::array& tables_of(const toml::table& table, const char* key) {
  if (!table[key].is_array_of_tables()) {
    reject(table, fmt::format("`{}` must be a list of tables.", key));
  }
  return *table[key].as_array();
}

inline Question question_of(const toml::table& table, const grader::fs::path& folder) {
  Question question{text_of(table, "text"), {}};
  if (table.contains("snippet")) {
    question.text +=
        "\n\n```cpp\n" + Snippet::named(text_of(table, "snippet")).code(folder) + "```";
  }
  int correct = 0;
  for (const toml::node& node : tables_of(table, "answers")) {
    const toml::table& answer = *node.as_table();
    question.answers.push_back(
        {text_of(answer, "text"), text_of(answer, "why"), answer["correct"].value_or(false)});
    if (question.answers.back().correct) ++correct;
  }
  if (question.answers.size() < 2 || question.answers.size() > kAnswerLetters.size()) {
    reject(table, fmt::format("a question has 2 to {} answers.", kAnswerLetters.size()));
  }
  if (correct != 1) reject(table, "exactly one answer must have `correct = true`.");
  return question;
}

}  // namespace quiz_format

inline std::vector<Question> read_quiz(const grader::fs::path& file) {
  const toml::table quiz = grader::read_toml(file);
  std::vector<Question> questions;
  for (const toml::node& node : quiz_format::tables_of(quiz, "question")) {
    questions.push_back(quiz_format::question_of(*node.as_table(), file.parent_path()));
  }
  return questions;
}

}  // namespace tools
