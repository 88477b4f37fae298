#include "tools/class/tables.hpp"

#include <numeric>

#include "grader/text.hpp"
#include "tools/shared/markup.hpp"

namespace tools {

using namespace grader;

namespace {

constexpr int kBands = 10;

// Empty for a student who could not be graded, which a zero would hide.
std::string score_text(const Row& row, int score) {
  return row.is_graded() ? std::to_string(score) : "";
}

Strings exercise_scores(const Stage& stage, Row row) {
  Strings scores;
  for (const Exercise& exercise : stage.exercises) {
    scores.push_back(score_text(row, row.exercises[exercise.name]));
  }
  return scores;
}

// A spreadsheet takes text that begins with one of =+-@ for a formula, unless an apostrophe leads.
// Where the separator is a semicolon, Excel begins a cell after each of those too.
std::string csv_text(const std::string& raw) {
  std::string cell = "\"";
  bool at_start = true;
  for (char c : well_formed(raw)) {
    if (c == '\n' || c == '\t') c = ' ';
    if (at_start && contains("=+-@", std::string_view(&c, 1))) cell += '\'';
    at_start = c == ';' || (at_start && (c == ' ' || c == '"'));
    cell.append(c == '"' ? 2 : 1, c);
  }
  return cell + '"';
}

std::string url_encoded(const std::string& name) {
  std::string encoded;
  for (const unsigned char byte : name) encoded += fmt::format("%{:02X}", byte);
  return encoded;
}

std::string bar(std::size_t count, std::size_t most) {
  return fmt::format(R"(<td class="number">{}<td class="bar"><div style="width:{}%"></div>)", count,
                     100 * count / std::max<std::size_t>(most, 1));
}

std::string summary(const std::vector<int>& sorted, std::size_t students, const Heading& heading) {
  std::string text = count_of(students, "student");
  if (heading.shards > 1) text += fmt::format(" in shard {}/{}", heading.shard, heading.shards);
  if (const std::size_t count = sorted.size(); count > 0) {
    text += fmt::format(
        ". Median {}, mean {:.1f}, out of {}", (sorted[(count - 1) / 2] + sorted[count / 2]) / 2.0,
        std::accumulate(sorted.begin(), sorted.end(), 0.0) / count, heading.max_score);
  }
  if (sorted.size() == students) return text + '.';
  return text + fmt::format(". <strong>{} could not be graded.</strong>", students - sorted.size());
}

std::string distribution(const std::vector<int>& scores, int max_score) {
  std::array<std::size_t, kBands + 1> bands{};
  for (const int score : scores) ++bands.at(max_score == 0 ? kBands : score * kBands / max_score);
  const std::size_t most = *std::max_element(bands.begin(), bands.end());
  std::string html;
  for (int band = kBands; band >= 0; --band) {
    html += fmt::format("<tr><th>{}%{}\n",
                        band == kBands ? "100" : fmt::format("{}–{}", 10 * band, 10 * band + 9),
                        bar(bands.at(band), most));
  }
  return html;
}

// Markdown's `code` as HTML.
std::string rule_html(const std::string& text) {
  std::string html;
  bool in_code = false;
  for (const char c : markup_escaped(text)) {
    if (c == '`') in_code = !in_code;
    html += c != '`' ? std::string(1, c) : in_code ? "<code>" : "</code>";
  }
  return html;
}

std::string broken_rules(const Course& course, const std::vector<Row>& rows) {
  std::map<std::string, std::size_t> counts;
  for (const Row& row : rows) {
    for (const std::string& rule : row.broken_rules) ++counts[rule];
  }
  if (counts.empty()) return "<tr><td colspan=4>No code that ran broke a rule.\n";
  std::vector<std::pair<std::string, std::size_t>> ranked(counts.begin(), counts.end());
  std::sort(ranked.begin(), ranked.end(), [](const auto& a, const auto& b) {
    return std::tie(b.second, a.first) < std::tie(a.second, b.first);
  });
  std::string html;
  for (const auto& [rule, count] : ranked) {
    html += fmt::format("<tr><th>{}{}<td>{}\n", markup_escaped(rule),
                        bar(count, ranked.front().second), rule_html(rule_text(course, rule)));
  }
  return html;
}

std::string students(const Stage& stage, const std::vector<Row>& rows) {
  std::string html = R"(<tr><th>Student<th class="number">Score)";
  for (const Exercise& exercise : stage.exercises) html += "<th class=\"number\">" + exercise.name;
  html += "<th>Rules broken<th>Note\n";
  for (const Row& row : rows) {
    html += fmt::format(R"(<tr><td><a href="students/{}.txt">{}</a>)", url_encoded(row.student),
                        markup_escaped(row.student));
    for (const std::string& score :
         Strings{score_text(row, row.score)} + exercise_scores(stage, row)) {
      html += "<td class=\"number\">" + score;
    }
    html +=
        fmt::format("<td>{}<td>{}\n",
                    markup_escaped(join({row.broken_rules.begin(), row.broken_rules.end()}, " ")),
                    markup_escaped(row.note));
  }
  return html;
}

}  // namespace

std::string grades_csv(const Stage& stage, const Heading& heading, const std::vector<Row>& rows) {
  // Without the byte order mark Excel garbles accents.
  std::string csv = "\xef\xbb\xbfstudent,score,max_score,note";
  for (const Exercise& exercise : stage.exercises) csv += ',' + exercise.name;
  for (const Row& row : rows) {
    csv +=
        fmt::format("\r\n{},{},{},{},{}", csv_text(row.student), score_text(row, row.score),
                    heading.max_score, csv_text(row.note), join(exercise_scores(stage, row), ","));
  }
  return csv + "\r\n";
}

std::string overview_html(const Course& course, const Stage& stage, const Heading& heading,
                          const std::vector<Row>& rows) {
  std::vector<int> scores;
  for (const Row& row : rows) {
    if (row.is_graded()) scores.push_back(row.score);
  }
  std::sort(scores.begin(), scores.end());
  std::string page = read_text("tests/tools/class/templates/overview.html");
  // The students come last, so that nothing of theirs is taken for a blank.
  for (const auto& [blank, html] : std::initializer_list<std::pair<const char*, std::string>>{
           {"@TITLE@", markup_escaped(fmt::format("Stage {}: {}", stage.number, stage.title))},
           {"@SUMMARY@", summary(scores, rows.size(), heading)},
           {"@DISTRIBUTION@", distribution(scores, heading.max_score)},
           {"@RULES@", broken_rules(course, rows)},
           {"@STUDENTS@", students(stage, rows)}}) {
    page = replace_all(std::move(page), blank, html);
  }
  return page;
}

}  // namespace tools
