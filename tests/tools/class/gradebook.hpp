// The OUT folder of `make grade`. Each student's record is written whole and last, so a run that
// is killed loses only the students in hand.
#pragma once

#include "tools/class/examiner.hpp"

namespace tools {

struct Row {
  std::string student;
  std::string key;  // of what was graded; empty if grading itself failed
  std::string note;
  int score = 0;
  std::map<std::string, int> exercises;
  std::set<std::string> broken_rules;

  bool is_graded() const { return !key.empty(); }
};

// What the rows of one folder have in common.
struct Heading {
  int stage = 0;
  int max_score = 0;
  std::string scheme;  // its identity
  std::string roster;  // a fingerprint of the whole class's names
  std::size_t shard = 1;
  std::size_t shards = 1;
  bool finished = false;
};

class Gradebook {
 public:
  // Locks the folder. Throws an Error rather than replace other grades or somebody's files.
  Gradebook(grader::fs::path folder, Heading heading);
  Gradebook(const Gradebook&) = delete;
  Gradebook& operator=(const Gradebook&) = delete;
  ~Gradebook();

  std::optional<Row> recall(const std::string& student) const;
  void record(const Row& row, const std::string& report, const std::string& json) const;

  // Writes the CSV and the overview. Moves the files of students who are not among the rows to
  // absent/, and returns their number.
  std::size_t finish(const grader::Course& course, const std::vector<Row>& rows);

  // For a merge: copies in the students of another folder.
  std::vector<Row> adopt(const grader::fs::path& other) const;

  static std::optional<Heading> heading_of(const grader::fs::path& folder);

 private:
  void write_heading() const;

  grader::fs::path folder_;
  Heading heading_;
  int lock_ = -1;
};

}  // namespace tools
