// A folder of exercises, read once: a file saved during a check cannot mix two versions.
#pragma once

#include "grader/course.hpp"

namespace grader {

struct Part {
  enum class State : std::uint8_t { written, borrowed, untouched, missing, unreadable };

  const Exercise* exercise = nullptr;
  State state = State::missing;
  std::string path;  // as the student knows it
  std::string text;  // or, if unreadable, why
};

using Parts = std::vector<Part>;

inline constexpr std::uintmax_t kLargestExercise = std::uintmax_t{1} << 20;

// The part that a file with these bytes is: written, untouched or unreadable.
Part part_from(const Exercise& exercise, const std::string& path, const std::string& bytes);

// A file such as stage2/channel.hpp, however its letter case and separators are saved in `folder`.
// The part names no exercise.
Part read_own_file(const fs::path& folder, const fs::path& inside);

using StageNumbers = std::set<int>;

enum class Borrowing : std::uint8_t {
  if_needed,       // parts that are missing or untouched
  earlier_stages,  // those, and everything from an earlier stage
  everything,
};

class Submission {
 public:
  Submission(const Course& course, const fs::path& folder, Borrowing borrowing);

  // As in a handout that holds the references of these stages only. What `own` lacks is missing.
  Submission(const Course& course, const Parts& own, StageNumbers released);

  const Part& own(const Exercise& exercise) const { return own_.at(exercise.name); }

  // The exercise's own file, never borrowed, and then the earlier parts that it uses.
  Parts parts_for(const Exercise& exercise) const;

  // The parts that some other program includes.
  Parts parts_used_by(std::string_view source) const;

 private:
  void add_used(Parts& parts, const Strings& files, const Exercise* user) const;
  Part resolve(const Exercise& exercise, const Exercise* user) const;

  const Course& course_;
  Borrowing borrowing_;
  std::optional<StageNumbers> released_;  // nothing: all that solutions/ holds
  std::map<std::string, Part> own_;
};

// Throws an Error that says what a FROM folder should look like, unless it holds a stage.
void require_submission_folder(const Course& course, const fs::path& folder);

// Copies the parts into one folder. Diagnostics and stack traces still name the student's paths.
void write_parts(const Parts& parts, const fs::path& folder);

// Makes the compiler call a copy of `text` by `path`.
std::string with_original_path(const std::string& text, const std::string& path);

}  // namespace grader
