// The lessons' code is real: snippets match their files, and examples and demos do what is claimed.
#include "tools/selftest/fixture.hpp"

namespace selftest {
namespace {

constexpr std::string_view kSnippet = "<!-- snippet: ";

// The lines between `// [name]` and `// [/name]`, or all, without markers or common indentation.
std::string region_of(const std::string& source, const std::string& name) {
  std::vector<std::string_view> kept;
  bool inside = name.empty();
  std::size_t indent = std::string::npos;
  for (const std::string_view line : lines_of(source)) {
    const std::string_view bare = trim(line);
    if (bare == "// [" + name + "]") inside = true;
    if (bare == "// [/" + name + "]") inside = false;
    if (!inside || (bare.starts_with("// [") && bare.ends_with(']'))) continue;
    kept.push_back(line);
    indent = std::min(indent, line.find_first_not_of(' '));
  }
  std::string region;
  for (const std::string_view line : kept) {
    region.append(line.substr(std::min(indent, line.size()))).append("\n");
  }
  return region;
}

TEST(Lessons, QuoteOnlyCodeThatIsCompiled) {
  for (const Stage& stage : course().stages) {
    const std::string lesson = read_text(stage.lesson());
    const std::vector<std::string_view> lines = lines_of(lesson);
    for (std::size_t i = 1; i < lines.size(); ++i) {
      if (lines[i] != "```cpp") continue;
      SCOPED_TRACE(fmt::format("{}:{}", stage.lesson().string(), i + 1));
      ASSERT_TRUE(lines[i - 1].starts_with(kSnippet));
      std::string_view target = lines[i - 1].substr(kSnippet.size());
      target = target.substr(0, target.find(' '));
      const std::size_t hash = std::min(target.find('#'), target.size());
      std::string quoted;
      while (++i < lines.size() && lines[i] != "```") quoted.append(lines[i]).append("\n");
      const std::string source = read_text(stage.lesson().parent_path() / target.substr(0, hash));
      const std::string name(target.substr(std::min(hash + 1, target.size())));
      EXPECT_EQ(trim(quoted), trim(region_of(source, name)));
    }
  }
}

void expect_runs_cleanly(const fs::path& program, Profile profile) {
  const Submission solutions(course(), "solutions", Borrowing::if_needed);
  const auto executable = build_program(workshop(), program, solutions, profile);
  ASSERT_FALSE(executable->failure) << executable->failure->message;
  const Completed run =
      workshop().runner().run({.arguments = {executable->path()},
                               .environment = {{"TSAN_OPTIONS", "atexit_sleep_ms=0"}},
                               .wall_seconds = 600});
  EXPECT_TRUE(run.ok()) << program << '\n' << run.output;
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
    expect_runs_cleanly(course().stages[i].lesson().parent_path() / "demo.cpp",
                        Profile::plain_program);
  });
}

}  // namespace
}  // namespace selftest
