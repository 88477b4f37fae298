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
  write_file(folder / "two words.md", "\xef\xbb\xbf# Step 1: `run_pool`\r\n## Again\r\n## Again\r\n");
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
  EXPECT_CONTAINS(run.output, "docs/page.md:7: the link ../two%20words.md#again-2 leads to no head");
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

// A copy of the course to alter. It shares build/'s tools, which are run without make.
class Site : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(fs::exists(tool_) || make({"check-docs"}).status >= 0);
    for (const char* part : {"README.md", "docs", "lessons", "exercises"}) {
      fs::copy(part, copy_ / part, fs::copy_options::recursive);
    }
  }
};

}  // namespace
}  // namespace selftest
