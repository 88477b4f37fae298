// `make quiz-stageN`: asks a stage's questions, and explains the answers.
#include <iostream>

#include "tools/quiz/questions.hpp"
#include "tools/shared/command_line.hpp"

namespace tools {
namespace {

using namespace grader;

// Paragraphs are wrapped; fenced code keeps its lines.
std::string laid_out(std::string_view markdown, std::size_t indent) {
  std::string text;
  std::string paragraph;
  const auto end_paragraph = [&] {
    if (!paragraph.empty()) text += wrap(std::exchange(paragraph, ""), indent, 80);
  };
  bool in_fence = false;
  for (const std::string_view line : lines_of(markdown)) {
    if (trim(line).starts_with("```")) {
      end_paragraph();
      in_fence = !in_fence;
    } else if (trim(line).empty()) {
      end_paragraph();
      text += '\n';
    } else if (in_fence) {
      text.append(indent + 2, ' ').append(line).append("\n");
    } else {
      if (line.starts_with("- ")) end_paragraph();
      paragraph.append(line).append(" ");
    }
  }
  end_paragraph();
  return printable(text);
}

void ask(const Question& question) {
  print(laid_out(question.text, 2) + '\n');
  for (std::size_t i = 0; i < question.answers.size(); ++i) {
    const std::string label = fmt::format("  {}) ", kAnswerLetters[i]);
    print(laid_out(question.answers[i].text, label.size()).replace(0, label.size(), label));
  }
}

// Nothing if the student quits or the input ends.
std::optional<std::size_t> read_choice(std::size_t answers) {
  const std::string_view letters = kAnswerLetters.substr(0, answers);
  while (true) {
    print(fmt::format("\nYour answer (a-{}, or q to quit): ", letters.back()));
    std::string line;
    if (!std::getline(std::cin, line)) {
      print("\n");
      return std::nullopt;
    }
    const std::string typed = lower_case(std::string(trim(line)));
    if (isatty(STDIN_FILENO) == 0) print(printable(typed) + '\n');  // as a terminal would echo it
    if (typed == "q" || typed == "quit") return std::nullopt;
    if (typed.size() == 1 && contains(letters, typed)) return letters.find(typed);
    print("Type the letter of one answer, then Enter.\n");
  }
}

void explain(const Question& question, std::size_t choice, const Palette& palette) {
  const Answer& chosen = question.answers[choice];
  print(fmt::format("\n{}\n{}",
                    chosen.correct ? palette.green("Right.") : palette.red("Not quite."),
                    laid_out(chosen.why, 2)));
  for (std::size_t i = 0; i < question.answers.size(); ++i) {
    if (i == choice || !question.answers[i].correct) continue;
    print(fmt::format("\n{}\n{}", palette.bold(fmt::format("The answer is {}.", kAnswerLetters[i])),
                      laid_out(question.answers[i].why, 2)));
  }
}

int quiz(Session& session) {
  const Stage& stage = session.course.stage(session.options.stage);
  const std::string& other_file = session.options.file;
  const std::vector<Question> questions =
      read_quiz(other_file.empty() ? quiz_file(stage) : fs::path(other_file));
  const Palette palette = Palette::for_standard_output();
  print(fmt::format("Stage {}: {}. This quiz is not graded.\n", stage.number, stage.title));

  std::size_t answered = 0;
  std::size_t right = 0;
  for (const Question& question : questions) {
    const std::string heading = fmt::format("Question {} of {}", answered + 1, questions.size());
    print("\n" + palette.bold(heading) + "\n\n");
    ask(question);
    const std::optional<std::size_t> choice = read_choice(question.answers.size());
    if (!choice) break;
    explain(question, *choice, palette);
    ++answered;
    if (question.answers[*choice].correct) ++right;
  }
  print(fmt::format("\n{} of {} right", right, answered));
  if (answered < questions.size()) {
    print(fmt::format(", and {} not answered", questions.size() - answered));
  }
  print(fmt::format(". The lesson: {}\n", stage.lesson().string()));
  return kPassed;
}

}  // namespace
}  // namespace tools

int main(int argc, char** argv) { return tools::run_tool(argc, argv, {{"quiz", tools::quiz}}); }
