// The lessons' code is real: snippets match their files, and examples and demos do what is claimed.
#include "tools/quiz/snippet.hpp"
#include "tools/selftest/fixture.hpp"

namespace selftest {
namespace {

struct Fence {
  std::string place;
  std::string marker;  // the line above it
  std::string language;
  std::string text;
};

std::vector<Fence> fences_in(const fs::path& page) {
  const std::string markdown = read_text(page);
  const std::vector<std::string_view> lines = lines_of(markdown);
  std::vector<Fence> fences;
  for (std::size_t i = 1; i < lines.size(); ++i) {
    if (!lines[i].starts_with("```")) continue;
    Fence fence{fmt::format("{}:{}", page.string(), i + 1), std::string(lines[i - 1]),
                std::string(lines[i].substr(3)), ""};
    while (++i < lines.size() && lines[i] != "```") fence.text.append(lines[i]).append("\n");
    fences.push_back(fence);
  }
  return fences;
}

void expect_fresh_snippets(const fs::path& page) {
  for (const Fence& fence : fences_in(page)) {
    const std::optional<tools::Snippet> snippet = tools::Snippet::marked_by(fence.marker);
    if (!snippet) continue;
    EXPECT_EQ(trim(fence.text), trim(snippet->code(page.parent_path()))) << fence.place;
  }
}

TEST(Lessons, QuoteOnlyCodeThatIsCompiled) {
  for (const Stage& stage : course().stages) {
    for (const Fence& fence : fences_in(stage.lesson())) {
      EXPECT_TRUE(fence.language != "cpp" || tools::Snippet::marked_by(fence.marker))
          << fence.place;
    }
  }
  for (const char* folder : {"lessons", "docs"}) {
    for (const fs::path& page : files_under(folder, ".md")) expect_fresh_snippets(page);
  }
}

// What is the same in every run: the words of each line, without numbers, their bars and padding.
std::string without_measurements(const std::string& output) {
  std::string kept = "\n";
  for (const std::string_view line : lines_of(output)) {
    std::string words;
    for (const char letter : line) {
      if (letter >= '0' && letter <= '9') {
        if (words.ends_with("0.")) words.pop_back();
        if (!words.ends_with('0')) words += '0';
      } else if (letter != ' ' && letter != '#') {
        words += letter;
      }
    }
    if (!words.empty()) kept += words + '\n';
  }
  return kept;
}

bool is_excerpt(const std::string& quoted, const std::string& output) {
  return contains(without_measurements(output), without_measurements(quoted));
}

TEST(Lessons, QuotedOutputMayDifferOnlyInItsNumbers) {
  const std::string output = "PROBLEM\n   9 MB  #\n  took 0.25 s\n\nCURE\n";
  EXPECT_TRUE(is_excerpt("PROBLEM\n 120 MB  #####\n  took 12 s\n", output));
  EXPECT_FALSE(is_excerpt("PROBLEM\n   9 kB  #\n", output));
  EXPECT_FALSE(is_excerpt("PROBLEM\n  took 0.25 s\n", output));
  EXPECT_FALSE(is_excerpt("  took 0.25\n", output));
}

void expect_fresh_demo_output(const fs::path& lesson, const std::string& output) {
  constexpr std::string_view kMarker = "<!-- output: demo -->";
  int quoted = 0;
  for (const Fence& fence : fences_in(lesson)) {
    if (fence.marker != kMarker) continue;
    ++quoted;
    EXPECT_TRUE(is_excerpt(fence.text, output)) << fence.place << " is stale. It is now:\n"
                                                << output;
  }
  EXPECT_GT(quoted, 0) << lesson << " has no fence marked " << kMarker;
}

// Returns what it printed.
std::string expect_runs_cleanly(const fs::path& program, Profile profile) {
  const Submission solutions(course(), "solutions", Borrowing::if_needed);
  const auto executable = build_program(workshop(), program, solutions, profile);
  if (executable->failure) {
    ADD_FAILURE() << program << '\n' << executable->failure->message;
    return "";
  }
  const Completed run =
      workshop().runner().run({.arguments = {executable->path()},
                               .environment = {{"TSAN_OPTIONS", "atexit_sleep_ms=0"}},
                               .wall_seconds = 600});
  EXPECT_TRUE(run.ok()) << program << '\n' << run.output;
  return run.output;
}

void expect_explorer_finds_the_fault(const fs::path& program) {
  const Submission solutions(course(), "solutions", Borrowing::if_needed);
  const auto executable = build_program(workshop(), program, solutions, Profile::explored_program);
  // One with real signals cannot be explored, but has compiled by the time that is found.
  if (executable->failure) {
    EXPECT_EQ(executable->failure->kind, Kind::unsupported) << executable->failure->message;
    return;
  }
  EXPECT_TRUE(run_trial(workshop(), {*executable}, Explain::no).failure) << program;
}

TEST(Lessons, ExamplesRunOrFailAsTheySay) {
  NEEDS_SOLUTIONS();
  std::vector<fs::path> examples;
  for (const Stage& stage : course().stages) {
    for (const fs::path& file : files_in(stage.lesson().parent_path() / "examples", ".cpp")) {
      examples.push_back(file);
    }
  }
  in_parallel(examples.size(), [&](std::size_t i) {
    if (read_text(examples[i]).starts_with("// Deliberately wrong")) {
      expect_explorer_finds_the_fault(examples[i]);
    } else {
      expect_runs_cleanly(examples[i], Profile::sanitized_program);
    }
  });
}

TEST(Lessons, DemosRunToTheirEnd) {
  NEEDS_SOLUTIONS();
  in_parallel(course().stages.size(), [](std::size_t i) {
    const fs::path lesson = course().stages[i].lesson();
    expect_fresh_demo_output(
        lesson, expect_runs_cleanly(lesson.parent_path() / "demo.cpp", Profile::plain_program));
  });
}

}  // namespace
}  // namespace selftest
