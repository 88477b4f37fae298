#include "tools/selftest/classroom.hpp"

namespace selftest {
namespace {

constexpr const char* kPool = "exercises/stage1/naive_pool.hpp";

class Handout : public testing::Test, public Classroom {
 protected:
  void SetUp() override { NEEDS_SOLUTIONS(); }

  Completed hand_out(const Strings& variables = {}) const {
    return make(Strings{"handout", "OUT=" + path("handout").string()} + variables);
  }
  void unpack(const fs::path& folder) const {
    shell(path(folder), "tar xf ../handout.tar.gz --strip-components=1");
  }
  // With this copy's build of the tool, which saves building it there.
  Completed run_in(const fs::path& folder, const std::string& tool,
                   const Strings& arguments) const {
    make({tool == "class" ? "merge" : "update"});
    return workshop().runner().run(
        {Strings{"env", "-C", path(folder), fs::absolute(workshop().folder() / tool)} + arguments});
  }
};

// Each run of four lines that say something, comments included, without regard to layout.
std::set<std::string> passages_of(const std::string& text) {
  constexpr std::size_t kLines = 4;
  constexpr std::size_t kShortestLine = 12;
  Strings lines;
  for (const std::string_view line : lines_of(text)) {
    std::string bare = replace_all(std::string(line), " ", "");
    if (bare.size() >= kShortestLine && !bare.starts_with('#')) lines.push_back(std::move(bare));
  }
  std::set<std::string> passages;
  for (auto line = lines.begin(); lines.end() - line >= std::ptrdiff_t{kLines}; ++line) {
    passages.insert(join({line, line + kLines}, "\n"));
  }
  return passages;
}

// The passages of solutions, right submissions and teaching notes that no starter gives.
std::map<std::string, fs::path> secret_passages() {
  std::map<std::string, fs::path> secrets;
  for (const auto& [folder, ending] : std::map<std::string, std::string>{
           {"solutions", "pp"}, {"tests/corpus", "pp"}, {"lessons", "teaching.md"}}) {
    for (const fs::path& file : files_under(folder, ending)) {
      for (const std::string& passage : passages_of(read_text(file))) secrets[passage] = file;
    }
  }
  for (const fs::path& starter : files_under("tests/starters", "pp")) {
    for (const std::string& passage : passages_of(read_text(starter))) secrets.erase(passage);
  }
  return secrets;
}

Strings leaks_in(const fs::path& folder) {
  static const std::map<std::string, fs::path> secrets = secret_passages();
  Strings leaks;
  for (const fs::path& file : files_under(folder, "")) {
    for (const std::string& passage : passages_of(read_text(file))) {
      if (!secrets.contains(passage)) continue;
      leaks.push_back(fmt::format("{} has this of {}:\n{}", file.string(),
                                  secrets.at(passage).string(), passage));
    }
  }
  return leaks;
}

TEST_F(Handout, HoldsNoSolutionInAnyForm) {
  ASSERT_OK(hand_out());
  unpack("unpacked");
  EXPECT_EQ(shell(path("."), "diff -r -x .git handout unpacked"), "");
  EXPECT_EQ(shell(path("handout"), "git rev-list --all --count; git status --short"), "1\n");
  EXPECT_EQ(shell(path("unpacked"),
                  "find . -name solutions -o -name corpus -o -name stress -o -name bench -o "
                  "-name teaching.md -o -name '*.patch' -o -name selftest -o -name .git"),
            "");
  EXPECT_EQ(shell(path("unpacked"), "diff -r exercises tests/starters"), "");
  EXPECT_EQ(join(leaks_in(path("unpacked")), "\n\n"), "");
  for (const Exercise* exercise : course().exercises()) {
    write_file(path("planted/demo.cpp"), solution(exercise->name));
    EXPECT_FALSE(leaks_in(path("planted")).empty()) << "A leak would go unseen: " << exercise->name;
  }
}

TEST_F(Handout, RefusesASolutionPastedIntoADemo) {
  shell(".", "mkdir " + shell_quoted(path("course")) + "; cp -R Makefile lessons solutions tests " +
                 shell_quoted(path("course")));
  write_file(path("course/lessons/stage1/demo.cpp"), replace_all(solution("pool"), "  ", "\t"));
  EXPECT_CONTAINS(run_in("course", "class", {"handout", "--OUT=../handout"}).output,
                  "lessons/stage1/demo.cpp holds");
  EXPECT_FALSE(fs::exists(path("handout")));
}

TEST_F(Handout, LeavesOutLaterStagesAndLinksToThem) {
  ASSERT_OK(hand_out({"STAGES=1-2", "RELEASE=1"}));
  EXPECT_EQ(shell(path("handout"), "find . -name 'stage[3-9]'; find solutions -type f"),
            "solutions/stage1/naive_pool.hpp\n");
  EXPECT_EQ(shell(path("handout"), R"sh(find . -name '*.md' | while read -r page; do
    grep -o '[^[&=]\]([^)#:, ]*[./][^)#: ]*' "$page" | cut -d'(' -f2 | while read -r link; do
      [ -e "$(dirname "$page")/$link" ] || echo "$page: $link"
    done; done)sh"),
            "");
  EXPECT_CONTAINS(hand_out({"STAGES=1-2"}).output, "has already handed out solutions/stage1");
  EXPECT_CONTAINS(hand_out({"STAGES=2-3"}).output, "write STAGES=1-3");
  EXPECT_CONTAINS(hand_out({"STAGES=1-2", "RELEASE=1-3"}).output, "goes beyond");
  EXPECT_CONTAINS(make({"handout", "OUT=lessons"}).output, "neither empty nor an earlier handout");
}

TEST_F(Handout, ALaterReleaseKeepsTheStudentsWork) {
  ASSERT_OK(hand_out({"STAGES=1"}));
  unpack("unpacked");
  const std::string first_folder = shell(path("."), "tar tf handout.tar.gz | head -1");
  shell(path("."), "git clone -q \"file://$PWD/handout\" cloned");
  for (const fs::path copy : {"handout", "unpacked", "cloned"}) {
    write_file(path(copy / kPool), "mine");
    write_file(path(copy / "lessons/stage1/demo.cpp"), "my experiment");
  }
  write_file(path("unpacked/README.md"), "my notes");

  ASSERT_OK(hand_out({"STAGES=1-2", "RELEASE=1"}));
  shell(path("cloned"), "git pull -q --no-rebase");
  ASSERT_OK(run_in("unpacked", "submit", {"update", "--FILE=../handout.tar.gz"}));
  for (const fs::path copy : {"handout", "unpacked", "cloned"}) {
    EXPECT_EQ(read_file(path(copy / kPool)), "mine") << copy;
    EXPECT_EQ(read_file(path(copy / "lessons/stage1/demo.cpp")), "my experiment") << copy;
    EXPECT_TRUE(fs::exists(path(copy / "exercises/stage2/channel.hpp"))) << copy;
    EXPECT_TRUE(fs::exists(path(copy / "solutions/stage1/naive_pool.hpp"))) << copy;
  }
  EXPECT_EQ(read_file(path("unpacked/README.md.yours")), "my notes");
  EXPECT_NE(shell(path("."), "tar tf handout.tar.gz | head -1"), first_folder);

  ASSERT_OK(make({"handout", "STAGES=1-2", "OUT=" + path("older").string()}));
  EXPECT_CONTAINS(run_in("unpacked", "submit", {"update", "--FILE=../older.tar.gz"}).output,
                  "is older than this copy");
  EXPECT_TRUE(fs::exists(path("unpacked/solutions/stage1/naive_pool.hpp")));
}

TEST_F(Handout, SubmitPacksWhatGradeTakes) {
  const Attempt attempt("naive_pool", solution("naive_pool"));
  write_file(attempt.folder() / "stage1/notes.txt", "");
  ASSERT_OK(make({"submit", attempt.from(), "OUT=" + path("in/ann.tar.gz").string()}));
  EXPECT_EQ(shell(path("in"), "tar tf ann.tar.gz | grep -v /$"), kPool + std::string("\n"));
  ASSERT_OK(grade({"STAGE=1"}));
  EXPECT_STARTS(row("ann"), "100,");
}

TEST_F(Handout, CiGetsWellFormedResults) {
  const Attempt attempt("naive_pool", "#error <b> ``` \xff & \x01\n");
  EXPECT_FALSE(make({"junit", attempt.from(), "GITHUB_STEP_SUMMARY=" + path("md").string()}).ok());
  EXPECT_EQ(trim(shell(".", "xmllint --xpath 'count(//testcase/failure)' build/junit.xml")),
            std::to_string(course().stage("1").tests.size()));
  const std::string summary = read_file(path("md"));
  EXPECT_CONTAINS(summary, "| 0/100 |\n");
  EXPECT_CONTAINS(summary, "| not begun |\n");
  for (const std::string_view line : lines_of(summary)) {
    EXPECT_TRUE(line.empty() || line.starts_with('|') || line.starts_with("    ")) << line;
  }
  const Attempt right("naive_pool", solution("naive_pool"));
  ASSERT_OK(make({"junit", right.from(), "GITHUB_STEP_SUMMARY="}));
  EXPECT_LACKS(read_file("build/junit.xml"), "<failure");
}

}  // namespace
}  // namespace selftest
