// `make site`: gathers the pages, runs MkDocs, and makes its search work without a server.
#include <nlohmann/json.hpp>

#include "grader/progress.hpp"
#include "tools/quiz/questions.hpp"
#include "tools/site/commands.hpp"
#include "tools/site/pages.hpp"
#include "tools/site/timelines.hpp"

namespace tools {

using namespace grader;

namespace {

constexpr const char* kSite = "build/site";
constexpr const char* kHome = "README.md";

constexpr std::string_view kTimelineFrame =
    R"(**Step through the bug.** This is the schedule that the explorer found for `{}`.
Press Next, and watch each thread and its line of code. It also has [a page of its own](timeline.html).

<iframe class="timeline" src="timeline.html" title="The failing schedule, step by step"></iframe>
)";

// A closed <details> hides whether its answer is right, so the quiz needs no script.
constexpr std::string_view kAnswer = R"(<details class="answer {}">
<summary><b>{})</b> <div>{}</div></summary>
<p class="verdict">{}</p>
{}</details>

)";

std::string quiz_page(const Stage& stage) {
  std::string page = fmt::format(
      "# Stage {0} quiz\n\nPredict, then choose an answer to see why it is right or wrong. "
      "`make quiz-stage{0}` asks the same questions in a terminal.\n\n",
      stage.number);
  int number = 0;
  for (const Question& question : read_quiz(quiz_file(stage))) {
    page += fmt::format("## Question {}\n\n{}\n\n", ++number, question.text);
    // A blank line would end the block of HTML.
    const auto html = [](const std::string& text) {
      return replace_all(Markdown(text).html(), "\n\n", "\n&#10;");
    };
    for (std::size_t i = 0; i < question.answers.size(); ++i) {
      const Answer& answer = question.answers[i];
      page += fmt::format(kAnswer, answer.correct ? "right" : "wrong", kAnswerLetters[i],
                          html(answer.text), answer.correct ? "Right." : "Not quite.",
                          html(answer.why));
    }
  }
  return page;
}

void embed(const Timeline& timeline, Markdown& lesson) {
  const std::vector<Heading> headings = lesson.headings();
  const auto section = std::find_if(headings.begin(), headings.end(), [&](const Heading& heading) {
    return heading.text == timeline.heading;
  });
  if (section == headings.end()) {
    throw Error("tests/tools/site/timelines.toml: the lesson of {} has no heading \"{}\".",
                timeline.example.string(), timeline.heading);
  }
  const std::string name = "examples" / timeline.example.filename();
  lesson.insert_block(section + 1 == headings.end() ? nullptr : (section + 1)->node,
                      fmt::format(kTimelineFrame, name));
}

void write_stage(Pages& pages, const Stage& stage, const std::map<int, Timeline>& timelines) {
  Markdown lesson(read_text(stage.lesson()));
  if (const auto timeline = timelines.find(stage.number); timeline != timelines.end()) {
    embed(timeline->second, lesson);
    pages.attach(stage.lesson().parent_path() / "timeline.html", timeline->second.html);
  }
  if (fs::exists(quiz_file(stage))) {
    Markdown quiz(quiz_page(stage));
    pages.write(quiz_file(stage), quiz);
    lesson.insert_block(nullptr, fmt::format("[Take this stage's quiz]({}){{: .md-button }}\n",
                                             page_for(quiz_file(stage).filename()).string()));
  }
  pages.write(stage.lesson(), lesson);
}

std::string title_of(const fs::path& file) {
  const Markdown page(read_text(file));
  const std::vector<Heading> headings = page.headings();
  return headings.empty() ? file.stem().string() : headings.front().text;
}

// One line of YAML. Without a file it opens a section.
std::string nav_entry(std::size_t depth, const std::string& title, const fs::path& file = {}) {
  const auto quoted = [](const std::string& text) {
    return "'" + replace_all(text, "'", "''") + "'";
  };
  return fmt::format("{}- {}: {}\n", std::string(depth * 4, ' '), quoted(title),
                     file.empty() ? "" : quoted(page_for(file)));
}

// Returns MkDocs' navigation.
std::string write_pages(Session& session, Pages& pages) {
  const std::map<int, Timeline> timelines = explore_timelines(session);
  for (const Stage& stage : session.course.stages) {
    pages.reserve(stage.lesson());
    pages.reserve(quiz_file(stage));
  }
  pages.publish(kHome);
  std::string nav = "nav:\n" + nav_entry(0, "Home", kHome);
  for (const Stage& stage : session.course.stages) {
    write_stage(pages, stage, timelines);
    nav += nav_entry(0, title_of(stage.lesson()));
    nav += nav_entry(1, fmt::format("Lesson {}", stage.number), stage.lesson());
    if (fs::exists(quiz_file(stage))) {
      nav += nav_entry(1, fmt::format("Quiz {}", stage.number), quiz_file(stage));
    }
  }
  nav += nav_entry(0, "Manual");
  for (const auto& files : {files_in("lessons", ".md"), files_under("docs", ".md")}) {
    for (const fs::path& file : files) {
      if (is_withheld(file)) continue;
      pages.publish(file);
      nav += nav_entry(1, title_of(file), file);
    }
  }
  return nav;
}

void run_mkdocs(Session& session, const fs::path& configuration) {
  // Debian's first: one that pip installed does not see Debian's theme.
  const std::optional<fs::path> mkdocs = find_program({"/usr/bin/mkdocs", "mkdocs"});
  if (!mkdocs) throw Error("The site needs the packages mkdocs and mkdocs-material.");
  show_progress("Running MkDocs");
  const Completed run =
      session.runner.run({.arguments = {*mkdocs, "build", "--strict", "-f", configuration},
                          .environment = {{"PYTHONDONTWRITEBYTECODE", "1"}}});
  if (!run.ok()) throw Error("MkDocs could not build the site:\n{}", run.output);
}

// A search result quotes its page, which for a quiz would give the answers away.
std::string index_without_quizzes(const fs::path& site) {
  nlohmann::json index = nlohmann::json::parse(read_file(site / "search/search_index.json"));
  for (nlohmann::json& entry : index.at("docs")) {
    if (contains(entry.at("location").get<std::string>(), "/quiz.toml.html")) entry["text"] = "";
  }
  return index.dump();
}

// A page from file:// may load scripts, but may neither fetch a file nor start a worker from one.
// So the index and the worker become a script, which theme/assets/offline.js hands to Material.
void pack_search(const fs::path& site) {
  const std::vector<fs::path> workers = files_in(site / "assets/javascripts/workers", ".js");
  if (workers.size() != 1) throw Error("This version of mkdocs-material has an unknown search.");
  write_file(site / "search/search_index.js",
             fmt::format("var __index = {};\nfunction searchWorker() {{\n{}\n}}\n",
                         index_without_quizzes(site), read_file(workers.front())));
}

}  // namespace

int build_site(Session& session) {
  const Scratch scratch;
  Pages pages(scratch / "pages");
  const std::string nav = write_pages(session, pages);
  write_file(scratch / "mkdocs.yml", read_text("tests/tools/site/mkdocs.yml") + nav);
  fs::copy("tests/tools/site/theme", scratch / "theme", fs::copy_options::recursive);
  run_mkdocs(session, scratch / "mkdocs.yml");
  pack_search(scratch / "site");
  fs::remove(scratch / "site/404.html");  // its links work only at the root of a server
  fs::remove_all(kSite);
  fs::rename(scratch / "site", kSite);
  print(fmt::format("Open this in a browser:  {}/index.html\n", kSite));
  return kPassed;
}

}  // namespace tools
