#include "tools/class/gradebook.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "tools/class/tables.hpp"

namespace tools {

using namespace grader;
using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Row, key, note, score, exercises, broken_rules)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Heading, stage, max_score, scheme, roster, shard, shards,
                                   finished)

namespace {

constexpr const char* kHeading = "run.json";
constexpr const char* kCsv = "grades.csv";
constexpr const char* kOverview = "overview.html";
constexpr const char* kAbsent = "absent";

// The record comes last.
std::array<fs::path, 3> files_of(const std::string& student) {
  return {"students/" + student + ".txt", "students/" + student + ".json",
          "records/" + student + ".json"};
}

template <class Record>
std::optional<Record> load(const fs::path& path) {
  try {
    return Json::parse(std::ifstream(path)).get<Record>();
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

std::optional<Row> load_row(const fs::path& folder, const std::string& student) {
  for (const fs::path& file : files_of(student)) {
    if (!fs::exists(folder / file)) return std::nullopt;
  }
  std::optional<Row> row = load<Row>(folder / files_of(student).back());
  if (row) row->student = student;
  return row;
}

Strings students_in(const fs::path& folder) {
  Strings students;
  for (const fs::path& record : files_in(folder / "records", ".json")) {
    students.push_back(record.stem());
  }
  return students;
}

}  // namespace

Gradebook::Gradebook(fs::path folder, Heading heading)
    : folder_(std::move(folder)), heading_(std::move(heading)) {
  const std::string out = folder_;
  if (fs::exists(folder_) && !fs::is_directory(folder_)) throw Error("OUT={} is a file.", out);
  if (const std::optional<Heading> earlier = heading_of(folder_)) {
    if (earlier->stage != heading_.stage) {
      throw Error("OUT={} holds the grades of stage {}. Name another folder.", out, earlier->stage);
    }
    if (earlier->shard != heading_.shard || earlier->shards != heading_.shards) {
      throw Error("OUT={} holds SHARD={}/{}. Each shard, and their merge, needs its own folder.",
                  out, earlier->shard, earlier->shards);
    }
  } else {
    for (const char* name : {kHeading, kCsv, kOverview, "students", "records"}) {
      if (!fs::exists(folder_ / name)) continue;
      throw Error("OUT={} has a {} that `make grade` did not write. Name another folder.", out,
                  name);
    }
  }
  fs::create_directories(folder_);
  lock_ = open(folder_.c_str(), O_RDONLY | O_CLOEXEC);
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(lock_);
    throw Error("Another run is writing to OUT={}.", out);
  }
  // Earlier totals must not pass for this run's if it is interrupted.
  heading_.finished = false;
  write_heading();
  fs::remove(folder_ / kCsv);
  fs::remove(folder_ / kOverview);
}

Gradebook::~Gradebook() { close(lock_); }

std::optional<Heading> Gradebook::heading_of(const fs::path& folder) {
  return load<Heading>(folder / kHeading);
}

void Gradebook::write_heading() const { write_file(folder_ / kHeading, Json(heading_).dump(2)); }

std::optional<Row> Gradebook::recall(const std::string& student) const {
  return load_row(folder_, student);
}

void Gradebook::record(const Row& row, const std::string& report, const std::string& json) const {
  const auto [report_file, json_file, record_file] = files_of(row.student);
  fs::remove(folder_ / record_file);
  write_file(folder_ / report_file, report);
  write_file(folder_ / json_file, json);
  write_file(folder_ / record_file, Json(row).dump());
}

std::vector<Row> Gradebook::adopt(const fs::path& other) const {
  std::vector<Row> rows;
  for (const std::string& student : students_in(other)) {
    const std::optional<Row> row = load_row(other, student);
    if (!row) throw Error("{} lacks a file of {}. Run that shard again.", other.string(), student);
    const auto files = files_of(student);
    record(*row, read_file(other / files[0]), read_file(other / files[1]));
    rows.push_back(*row);
  }
  return rows;
}

std::size_t Gradebook::finish(const Course& course, const std::vector<Row>& rows) {
  std::set<std::string> present;
  for (const Row& row : rows) present.insert(row.student);
  Strings absent = students_in(folder_);
  std::erase_if(absent, [&](const std::string& student) { return present.contains(student); });
  for (const std::string& student : absent) {
    for (const fs::path& file : files_of(student)) {
      if (!fs::exists(folder_ / file)) continue;
      fs::create_directories((folder_ / kAbsent / file).parent_path());
      fs::rename(folder_ / file, folder_ / kAbsent / file);
    }
  }
  const Stage& stage = course.stage(std::to_string(heading_.stage));
  write_file(folder_ / kCsv, grades_csv(stage, heading_, rows));
  write_file(folder_ / kOverview, overview_html(course, stage, heading_, rows));
  heading_.finished = true;
  write_heading();
  return absent.size();
}

}  // namespace tools
