// `make grade` and `make merge`.
#include "grader/parallel.hpp"
#include "grader/progress.hpp"
#include "grader/text.hpp"
#include "tools/class/gradebook.hpp"
#include "tools/class/sandbox.hpp"
#include "tools/class/unpack.hpp"
#include "tools/shared/markup.hpp"

namespace tools {

using namespace grader;

namespace {

// Leaves room for the endings of the student's files.
constexpr std::size_t kLongestName = 200;

struct Student {
  std::string name;
  fs::path submission;
  std::string note;
};

std::vector<Student> roster_of(const fs::path& folder) {
  if (!fs::is_directory(folder)) throw Error("SUBMISSIONS={} is not a folder.", folder.string());
  // Names that a spreadsheet would show alike, or another file system would store alike.
  const auto likeness = [](const std::string& name) { return lower_case(well_formed(name)); };
  std::map<std::string, std::map<fs::path, std::string>> namesakes;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string file = entry.path().filename();
    if (is_litter(file)) continue;
    const std::string name =
        (entry.is_directory() ? file : archive_stem(file).value_or(file)).substr(0, kLongestName);
    namesakes[likeness(name)][entry.path()] = name;
  }
  std::vector<Student> students;
  for (const auto& [alike, entries] : namesakes) {
    int copy = 0;
    for (const auto& [entry, name] : entries) {
      if (entries.size() == 1) {
        students.push_back({name, entry, ""});
        continue;
      }
      std::string distinct;
      do {
        distinct = fmt::format("{} ({})", name, ++copy);
      } while (namesakes.contains(likeness(distinct)));
      students.push_back({distinct, entry,
                          fmt::format("{} is one of {} submissions of this name; choose one.",
                                      entry.filename().string(), entries.size())});
    }
  }
  if (students.empty()) throw Error("SUBMISSIONS={} is empty.", folder.string());
  std::sort(students.begin(), students.end(),
            [](const Student& a, const Student& b) { return a.name < b.name; });
  return students;
}

Heading heading_for(const Scheme& scheme, const std::vector<Student>& roster,
                    const std::string& shard) {
  Heading heading{.stage = scheme.stage().number, .scheme = scheme.identity()};
  for (const Test& test : scheme.stage().tests) heading.max_score += test.points;
  for (const Student& student : roster) heading.roster = fingerprint(heading.roster + student.name);
  if (shard.empty()) return heading;
  char slash = 0;
  std::istringstream(shard) >> heading.shard >> slash >> heading.shards;
  if (shard != fmt::format("{}/{}", heading.shard, heading.shards) || heading.shard < 1 ||
      heading.shard > heading.shards) {
    throw Error("SHARD={} is not a share such as 1/4, 2/4, 3/4 or 4/4.", shard);
  }
  return heading;
}

// Or the next run would take it for one of that folder's entries.
void require_outside(const fs::path& out, const fs::path& folder) {
  if (*fs::relative(fs::absolute(out), fs::absolute(folder)).begin() == "..") return;
  throw Error("OUT must lie outside {}.", folder.string());
}

Row row_of(const Marking& marking) {
  Row row{.note = marking.note, .score = marking.result.score()};
  for (const TestResult& tested : marking.result.tests) {
    row.exercises[tested.test->exercise] += tested.score();
    if (!tested.failure) continue;
    const Kind kind = tested.failure->kind;
    if (kind != Kind::todo && kind != Kind::compile_error && kind != Kind::unsupported) {
      row.broken_rules.insert(well_formed(tested.failure->rule));
    }
  }
  return row;
}

struct Graded {
  Row row;
  bool is_new = true;
};

Graded grade_student(const Student& student, const Scheme& scheme, Examiner& examiner,
                     const Gradebook& gradebook, bool fresh) {
  Row row;
  std::string report;
  std::string json = "{}\n";
  try {
    const HandIn hand_in =
        read_hand_in(scheme.course(), scheme.stage(), scheme.released(), student.submission);
    const std::string key = examiner.key_of(hand_in) + fingerprint(student.note);
    if (auto known = gradebook.recall(student.name); known && known->key == key && !fresh) {
      return {*known, false};
    }
    const Marking marking = examiner.mark(hand_in);
    report = report_text(marking, scheme.course());
    json = report_json(marking, scheme.course());
    row = row_of(marking);
    row.key = key;
  } catch (const std::exception& error) {
    report = fmt::format("Not graded: {}\n", printable(error.what()));
    row.note = report.substr(0, report.find('\n'));
  }
  row.student = student.name;
  row.note = well_formed(trim(student.note + ' ' + row.note));
  gradebook.record(row, report, json);
  return {row};
}

int conclude(Gradebook& gradebook, const Course& course, const std::vector<Row>& rows,
             const fs::path& out) {
  if (const std::size_t absent = gradebook.finish(course, rows); absent > 0) {
    print(printable(fmt::format("The earlier results of {}, absent this time, are now in {}\n",
                                count_of(absent, "student"), (out / "absent").string())));
  }
  print(printable(fmt::format("Wrote {} and {}\n", (out / "grades.csv").string(),
                              (out / "overview.html").string())));
  const auto failed =
      std::count_if(rows.begin(), rows.end(), [](const Row& row) { return !row.is_graded(); });
  if (failed == 0) return kPassed;
  print(fmt::format("{} could not be graded; the notes say why. The next run tries again.\n",
                    count_of(failed, "student")));
  return kNoVerdict;
}

// The OUT folders of one run's shards, all of them finished.
std::map<std::size_t, fs::path> shards_in(const fs::path& folder, Heading& common) {
  if (!fs::is_directory(folder)) throw Error("SHARDS={} is not a folder.", folder.string());
  std::map<std::size_t, fs::path> shards;
  for (const fs::path& path : fs::directory_iterator(folder)) {
    const std::optional<Heading> heading = Gradebook::heading_of(path);
    if (!heading) continue;
    if (!heading->finished) throw Error("{} is not finished. Run it again.", path.string());
    if (shards.empty()) common = *heading;
    const fs::path& first = shards.empty() ? path : shards.begin()->second;
    if (heading->scheme != common.scheme || heading->roster != common.roster ||
        heading->shards != common.shards) {
      throw Error(
          "{} and {} differ in their class, number of shards, STAGE, SEED, RELEASE, GRADING or "
          "version of the course.",
          first.string(), path.string());
    }
    if (!shards.emplace(heading->shard, path).second) {
      throw Error("{} holds shard {} twice.", folder.string(), heading->shard);
    }
  }
  for (std::size_t shard = 1; shard <= common.shards; ++shard) {
    if (shards.contains(shard)) continue;
    throw Error("No folder in {} holds shard {}.", folder.string(), shard);
  }
  return shards;
}

}  // namespace

int grade(Session& session, const Settings& settings) {
  if (settings.submissions.empty() || settings.out.empty()) {
    throw Error("Name the folders: make grade STAGE=3 SUBMISSIONS=dir OUT=dir");
  }
  const Scheme scheme(session, settings);
  const std::vector<Student> roster = roster_of(settings.submissions);
  require_outside(settings.out, settings.submissions);
  const Heading heading = heading_for(scheme, roster, settings.shard);
  std::vector<Student> students;
  for (std::size_t i = heading.shard - 1; i < roster.size(); i += heading.shards) {
    students.push_back(roster[i]);
  }

  Sandbox sandbox(settings.sandbox ? Isolation::bubblewrap : Isolation::limits_only);
  Examiner examiner(scheme, session.options, sandbox);
  examiner.require_references_pass();
  Gradebook gradebook(settings.out, heading);
  show_only_overall_progress();
  print(fmt::format("Stage {}, {}. Released references: {}.{}\n", heading.stage,
                    count_of(students.size(), "student"),
                    scheme.released().empty() ? "none (see RELEASE)" : settings.release,
                    settings.sandbox ? "" : " There is no sandbox."));

  std::vector<Row> rows(students.size());
  std::mutex mutex;
  std::size_t done = 0;
  std::size_t unchanged = 0;
  in_parallel(students.size(), [&](std::size_t index) {
    const Graded graded =
        grade_student(students[index], scheme, examiner, gradebook, session.options.fresh);
    const Row& row = rows[index] = graded.row;
    const std::lock_guard lock(mutex);
    ++done;
    if (!graded.is_new) {
      ++unchanged;
      return;
    }
    const std::string line = fmt::format("{:>4}/{}  {:>3}/{}  {}  {}", done, students.size(),
                                         row.is_graded() ? std::to_string(row.score) : "-",
                                         heading.max_score, row.student, row.note);
    print(replace_all(well_formed(line), "\n", " ") + '\n');
  });
  print(fmt::format("{} graded now, {} unchanged.\n", done - unchanged, unchanged));
  return conclude(gradebook, scheme.course(), rows, settings.out);
}

int merge(Session& session, const Settings& settings) {
  if (settings.shards.empty() || settings.out.empty()) {
    throw Error("Name the folders: make merge SHARDS=dir OUT=dir");
  }
  require_outside(settings.out, settings.shards);
  Heading heading;
  const std::map<std::size_t, fs::path> shards = shards_in(settings.shards, heading);
  heading.shard = heading.shards = 1;
  Gradebook gradebook(settings.out, heading);
  std::vector<Row> rows;
  for (const auto& [number, folder] : shards) {
    for (Row& row : gradebook.adopt(folder)) rows.push_back(std::move(row));
  }
  std::sort(rows.begin(), rows.end(),
            [](const Row& a, const Row& b) { return a.student < b.student; });
  return conclude(gradebook, session.course, rows, settings.out);
}

}  // namespace tools
