// `make check-docs`: every link leads somewhere, and every `make` command names a real target.
#include "grader/text.hpp"
#include "tools/site/commands.hpp"
#include "tools/site/markdown.hpp"

namespace tools {

using namespace grader;

namespace {

std::set<fs::path> markdown_files(const fs::path& root) {
  std::set<fs::path> files;
  for (auto entry = fs::recursive_directory_iterator(root); entry != fs::end(entry); ++entry) {
    const fs::path path = entry->path().lexically_relative(root);
    if (path == "build" || path == ".git" || path == ".cache") entry.disable_recursion_pending();
    if (path.extension() == ".md") files.insert(path);
  }
  return files;
}

// From make's own data base. `check-stage%` stands for each stage, and for `check-stageN`.
std::set<std::string> make_targets(Session& session) {
  const std::string database =
      session.runner
          .run({.arguments = {"make", "--print-data-base", "--question", "help"},
                .environment = {{"MAKEFLAGS", ""}, {"LC_ALL", "C"}}})
          .output;
  std::set<std::string> targets;
  std::string_view previous;
  for (const std::string_view line : lines_of(database)) {
    const std::size_t end = line.find_first_of(": \t#=");
    const bool is_rule = end != std::string_view::npos && line[end] == ':';
    if (std::exchange(previous, line) == "# Not a target:" || !is_rule) continue;
    const std::string target(line.substr(0, end));
    targets.insert(replace_all(target, "%", "N"));
    for (const Stage& stage : session.course.stages) {
      targets.insert(replace_all(target, "%", std::to_string(stage.number)));
    }
  }
  return targets;
}

// The goals of each `make` in one line of shell.
Strings goals_in(std::string_view line) {
  Strings goals;
  bool starts_command = true;
  bool in_make = false;
  std::istringstream words{std::string(line)};
  for (std::string word; words >> word && !word.starts_with('#');) {
    const bool ends_command = word.ends_with(';') || word == "&&" || word == "||" || word == "|";
    if (word.ends_with(';')) word.pop_back();
    if (starts_command) {
      in_make = word == "make";
      starts_command = word == "$" || word == "sudo" || word == "time" || contains(word, "=");
    } else if (word == "-C" || word == "-f" || word.find_first_of("\"'<>") != std::string::npos) {
      in_make = false;  // another Makefile, or words that may not be goals
    } else if (in_make && !word.empty() && std::islower(static_cast<unsigned char>(word[0])) != 0 &&
               !contains(word, "=")) {
      goals.push_back(word);
    }
    starts_command = starts_command || ends_command;
  }
  return goals;
}

bool has_anchor(const fs::path& file, const std::string& anchor) {
  if (fs::is_directory(file)) {
    return fs::exists(file / "README.md") && has_anchor(file / "README.md", anchor);
  }
  const std::string text = read_text(file);
  if (file.extension() != ".md") {
    const std::size_t line = std::strtoul(anchor.c_str() + 1, nullptr, 10);
    return anchor.starts_with('L') && line >= 1 && line <= lines_of(text).size();
  }
  const Markdown page(text);
  for (const Heading& heading : page.headings()) {
    if (heading.anchor == anchor) return true;
  }
  return false;
}

class DocsCheck {
 public:
  DocsCheck(fs::path root, std::set<std::string> targets)
      : root_(std::move(root)), targets_(std::move(targets)) {}

  void check(const fs::path& file) {
    const Markdown page(read_text(root_ / file));
    for (cmark_node* link : page.links_and_images()) check_link(file, link);
    for (cmark_node* span : page.all(CMARK_NODE_CODE)) {
      check_command(file, line_of(span), cmark_node_get_literal(span));
    }
    for (cmark_node* fence : page.all(CMARK_NODE_CODE_BLOCK)) {
      const std::string language = cmark_node_get_fence_info(fence);
      if (!std::set<std::string>{"", "sh", "bash", "shell", "console"}.contains(language)) continue;
      int line = line_of(fence);
      for (const std::string_view command : lines_of(cmark_node_get_literal(fence))) {
        check_command(file, ++line, command);
      }
    }
  }

  const Strings& problems() const { return problems_; }

 private:
  void check_link(const fs::path& file, cmark_node* link) {
    const std::string url = cmark_node_get_url(link);
    // A template is written for the top folder of a handout.
    const bool is_template = file.parent_path().filename() == "templates" && !url.starts_with('#');
    const std::optional<Target> target = target_of(url, is_template ? file.filename() : file);
    if (!target) return;
    const fs::path top = target->file.empty() ? "" : *target->file.begin();
    if (top == "solutions" && !fs::exists(root_ / top)) return;
    // What lies in build/ or above the repository is not on a code host.
    if (top == ".." || top == "build" || !fs::exists(root_ / target->file)) {
      report(file, line_of(link), fmt::format("the link {} leads to no file", url));
    } else if (!target->anchor.empty() && !has_anchor(root_ / target->file, target->anchor)) {
      report(file, line_of(link), fmt::format("the link {} leads to no heading or line", url));
    }
  }

  void check_command(const fs::path& file, int line, std::string_view command) {
    for (const std::string& goal : goals_in(command)) {
      if (!targets_.contains(goal)) report(file, line, "make has no target " + goal);
    }
  }

  void report(const fs::path& file, int line, const std::string& problem) {
    problems_.push_back(fmt::format("{}:{}: {}\n", file.string(), line, problem));
  }

  fs::path root_;
  std::set<std::string> targets_;
  Strings problems_;
};

}  // namespace

int check_docs(Session& session) {
  const fs::path root = session.options.from.empty() ? "." : session.options.from;
  const std::set<fs::path> files = markdown_files(root);
  DocsCheck docs(root, make_targets(session));
  for (const fs::path& file : files) docs.check(file);
  print(printable(join(docs.problems(), "")));
  print(fmt::format("{} in {}.\n", count_of(docs.problems().size(), "problem"),
                    count_of(files.size(), "Markdown file")));
  return docs.problems().empty() ? kPassed : kFailed;
}

}  // namespace tools
