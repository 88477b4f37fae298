// The path through the course, which is each stage's drills and then its steps, and where the
// student stands on it.
#pragma once

#include "grader/drills/drill_check.hpp"
#include "tools/shared/session.hpp"
#include "tools/shared/student_state.hpp"

namespace tools {

// A drill, or a step of an exercise.
struct Task {
  const grader::Stage* stage = nullptr;
  const grader::Drill* drill = nullptr;
  const grader::Exercise* exercise = nullptr;
  std::size_t step = 0;

  // What ONLY calls it.
  const std::string& name() const { return drill != nullptr ? drill->name : exercise->name; }
  std::string key() const;    // in the student's state
  std::string title() const;  // "step 2: Wait for idle"
};

// Grades a file when it is first asked about, and only once.
class CourseMap {
 public:
  explicit CourseMap(Session& session, StudentState state = StudentState::load());
  CourseMap(const CourseMap&) = delete;
  CourseMap& operator=(const CourseMap&) = delete;

  const std::vector<Task>& tasks() const { return tasks_; }
  // Those of one drill or exercise, by its name or its file's path.
  std::vector<const Task*> tasks_of(const std::string& name) const;
  std::string path_of(const Task& task) const;

  bool is_done(const Task& task);
  bool is_skipped(const Task& task) const { return state_.skipped.contains(task.key()); }
  bool is_untouched_drill(const Task& task) const;
  const grader::DrillResult& drill_result(const Task& drill);
  // Of the step's whole exercise.
  const grader::StageResult& exercise_result(const Task& step);

  // The first that is not done. Skipped ones come last. Null if all are done.
  const Task* next_among(const std::vector<const Task*>& candidates);
  // The same over the whole path, from that place in tasks() on and then from the start.
  const Task* next(std::size_t place = 0);

  // A line a stage, and under each stage that is `opened` a line a task.
  std::string map_text(const Task* here, const std::function<bool(const grader::Stage&)>& opened);
  std::string progress_bar();
  std::string next_text(const Task* next) const;

 private:
  void grade_everything();
  std::string stage_line(const grader::Stage& stage, const Task* here);

  Session& session_;
  const StudentState state_;
  const grader::Submission submission_;
  const grader::Drills drills_ = grader::Drills::load();
  std::vector<Task> tasks_;
  // Every key is there from the start, so that files may be graded side by side.
  std::map<const grader::Drill*, grader::DrillFile> drill_files_;
  std::map<const grader::Drill*, std::optional<grader::DrillResult>> drill_results_;
  std::map<const grader::Exercise*, std::optional<grader::StageResult>> exercise_results_;
};

}  // namespace tools
