// The Markdown's links and commands are real, and the site is whole, offline and free of answers.
#include "tools/selftest/fixture.hpp"

namespace selftest {
namespace {

TEST(Docs, LinksAndMakeTargetsExist) {
  const Completed run = make({"check-docs"});
  EXPECT_TRUE(run.ok()) << run.output;
}

TEST(Docs, TheCheckNamesEachFaultAndNothingElse) {
  const Scratch folder;
  write_file(folder / "two words.md",
             "\xef\xbb\xbf# Step 1: `run_pool`\r\n## Again\r\n## Again\r\n");
  write_file(folder / "code.cpp", "int x;\n");
  write_file(folder / "docs/page.md", R"md(# Good
[a](../two%20words.md#step-1-run_pool) [b](<../two words.md#again-1>) [c](#good) [d](../code.cpp#L1)
[e](https://example.org/none) `[&](int x)` `make check-stageN ONLY=x` `make demo-stage1`, make sure.

[f](Page.md)

[g](../two%20words.md#again-2)

| table |
|---|
| ![h](none.svg) |

`make check-stage99`

```sh
make help  # make nothing
cd x && CXX=clang++ make -s clean tidy
```
)md");
  const Completed run = make({"check-docs", "FROM=" + folder.path().string()});
  EXPECT_FALSE(run.ok());
  EXPECT_CONTAINS(run.output, "docs/page.md:5: the link Page.md leads to no file");
  EXPECT_CONTAINS(run.output,
                  "docs/page.md:7: the link ../two%20words.md#again-2 leads to no head");
  EXPECT_CONTAINS(run.output, "the link none.svg leads to no file");
  EXPECT_CONTAINS(run.output, "docs/page.md:13: make has no target check-stage99");
  EXPECT_CONTAINS(run.output, "docs/page.md:17: make has no target tidy");
  EXPECT_CONTAINS(run.output, "5 problems in 2 Markdown files");
}

Strings values_of(const std::string& attribute, const std::string& html) {
  const std::string opening = " " + attribute + "=\"";
  Strings values;
  for (std::size_t at = html.find(opening); at != std::string::npos; at = html.find(opening, at)) {
    at += opening.size();
    values.push_back(html.substr(at, html.find('"', at) - at));
  }
  return values;
}

// Only a link that the reader follows may lead to another host.
void expect_self_contained(const fs::path& page) {
  SCOPED_TRACE(page.string());
  const std::string html = replace_all(read_file(page), "<a href=\"http", "<a elsewhere=\"");
  for (const std::string& url : values_of("href", html) + values_of("src", html)) {
    const std::size_t hash = std::min(url.find('#'), url.size());
    const fs::path file =
        hash == 0 ? page : page.parent_path() / replace_all(url.substr(0, hash), "%20", " ");
    ASSERT_TRUE(fs::is_regular_file(file)) << url;
    if (hash + 1 >= url.size()) continue;
    EXPECT_TRUE(contains(hash == 0 ? html : read_file(file), "id=\"" + url.substr(hash + 1) + '"'))
        << url;
  }
}

TEST(Site, BuildsWholeAndNeedsNoOtherHost) {
  const Completed run = make({"site"});
  ASSERT_TRUE(run.ok()) << run.output;
  const fs::path site = "build/site";
  for (const fs::path& page : files_under(site, ".html")) expect_self_contained(page);
  const std::string index = read_file(site / "search/search_index.js");
  EXPECT_FALSE(contains(index, "Not quite."));
  for (const Stage& stage : course().stages) {
    SCOPED_TRACE(stage.lesson().string());
    const fs::path folder = site / stage.lesson().parent_path();
    const std::string lesson = read_file(folder / "index.html");
    EXPECT_TRUE(contains(lesson, "<iframe class=\"timeline\""));
    EXPECT_TRUE(contains(lesson, "href=\"quiz.toml.html\""));
    EXPECT_FALSE(contains(lesson, "```"));
    EXPECT_TRUE(contains(read_file(folder / "timeline.html"), "// Deliberately wrong"));
    EXPECT_TRUE(contains(read_file(folder / "quiz.toml.html"), "class=\"answer right\""));
    EXPECT_TRUE(contains(index, stage.lesson().parent_path().string() + "/index.html#"));
  }
}

// A copy of the course to alter. It has no timelines, which would build the explorer again.
class SiteOfACopy : public testing::Test {
 protected:
  void SetUp() override {
    make({"check-docs"});  // builds the tool
    for (const fs::directory_entry& entry : fs::directory_iterator(".")) {
      const fs::path name = entry.path().filename();
      if (name == "build" || name == "solutions" || name == ".git" || name == ".cache") continue;
      fs::copy(name, copy_ / name, fs::copy_options::recursive);
    }
    write_file(copy_ / "tests/tools/site/timelines.toml", "");
  }

  Completed build() const {
    const fs::path tool = "build" / fs::path(variable("CXX", "clang++")).filename() / "site";
    return workshop().runner().run({{"env", "-C", copy_.path(), fs::absolute(tool), "site"}});
  }

  const Scratch copy_;
};

TEST_F(SiteOfACopy, HoldsNoAnswerOrTeachingNoteEvenIfLinked) {
  const std::string secret = "xyzzysecret";
  std::string home = "# Home\n\n![badge](https://example.org/badge.svg) [all](exercises/)\n\n";
  fs::create_symlink("../solutions/stage1/naive_pool.hpp", copy_ / "docs/alias.hpp");
  for (const char* file :
       {"solutions/stage1/naive_pool.hpp", "exercises/stage1/naive_pool.hpp", "tests/corpus/a.hpp",
        "lessons/stage1/teaching.md", "tests/stage1/hints.toml"}) {
    write_file(copy_ / file, secret);
    home += fmt::format("[file]({}) [folder]({})\n", file, fs::path(file).parent_path().string());
  }
  write_file(copy_ / "README.md", home + "[alias](docs/alias.hpp)\n");
  const Completed run = build();
  ASSERT_TRUE(run.ok()) << run.output;
  for (const fs::path& file : files_under(copy_ / "build/site", "")) {
    EXPECT_FALSE(contains(read_file(file), secret)) << file;
  }
  expect_self_contained(copy_ / "build/site/index.html");
  EXPECT_CONTAINS(read_file(copy_ / "build/site/exercises/stage1/naive_pool.hpp.html"), "todo");
}

TEST_F(SiteOfACopy, BuildsWithoutSolutions) {
  write_file(copy_ / "README.md", "# Home\n\n[reference](solutions/stage1/naive_pool.hpp)\n");
  const Completed run = build();
  EXPECT_TRUE(run.ok()) << run.output;
}

TEST_F(SiteOfACopy, RefusesABrokenLink) {
  write_file(copy_ / "README.md", "# Home\n\n[gone](docs/gone.md)\n");
  const Completed run = build();
  EXPECT_FALSE(run.ok());
  EXPECT_CONTAINS(run.output, "README.md:3: the link docs/gone.md leads to no file");
}

TEST_F(SiteOfACopy, RefusesATimelineThatWouldShowASolution) {
  write_file(copy_ / "lessons/stage1/uses.cpp", "#include \"naive_pool.hpp\"\n");
  write_file(copy_ / "tests/tools/site/timelines.toml", "stage1 = { example = \"uses.cpp\" }");
  const Completed run = build();
  EXPECT_FALSE(run.ok());
  EXPECT_CONTAINS(run.output, "would show a solution");
}

}  // namespace
}  // namespace selftest
