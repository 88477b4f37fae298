#include "grader/submission.hpp"

#include "grader/files.hpp"
#include "grader/text.hpp"

namespace grader {
namespace {

// The exact name if it is there; otherwise all that differ from it only in case or separators.
std::vector<fs::path> entries_named(const fs::path& folder, const std::string& name) {
  std::vector<fs::path> alike;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (entry.path().filename() == name) return {entry.path()};
    if (canonical_name(entry.path().filename()) == canonical_name(name)) alike.push_back(entry);
  }
  std::sort(alike.begin(), alike.end());
  return alike;
}

std::string without_space(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || c == '\t' || c == '\n'; });
  return text;
}

std::string read_exercise(const std::vector<fs::path>& candidates) {
  const fs::path& path = candidates.front();
  if (candidates.size() > 1) {
    throw Error("Both {} and {} could be meant. Keep one.", path.string(), candidates[1].string());
  }
  if (!fs::is_regular_file(path)) throw Error("{} is not an ordinary file.", path.string());
  if (fs::file_size(path) > kLargestExercise) throw Error("{} is larger than 1 MB.", path.string());
  return read_file(path);
}

Part judge_content(const std::string& path, const std::string& bytes, const fs::path& starter) {
  if (bytes.find('\0') != std::string::npos) {
    return {nullptr, Part::State::unreadable, path,
            path + " is not UTF-8 text. If it is UTF-16, save it again as UTF-8."};
  }
  std::string text = as_text(bytes);
  if (without_space(text).empty()) {
    return {nullptr, Part::State::unreadable, path,
            fmt::format("{} is empty. `make reset ONLY={}` brings the starter back.", path,
                        starter.stem().string())};
  }
  const bool untouched = without_space(text) == without_space(read_text(starter));
  return {nullptr, untouched ? Part::State::untouched : Part::State::written, path,
          std::move(text)};
}

Part belonging_to(const Exercise& exercise, Part part) {
  part.exercise = &exercise;
  return part;
}

}  // namespace

Part read_own_file(const fs::path& folder, const fs::path& inside) {
  std::vector<fs::path> candidates{folder};
  for (const fs::path& name : inside) {
    std::vector<fs::path> deeper;
    for (const fs::path& parent : candidates) {
      for (const fs::path& entry : entries_named(parent, name)) deeper.push_back(entry);
    }
    candidates = std::move(deeper);
  }
  if (candidates.empty()) return {nullptr, Part::State::missing, folder / inside, ""};
  const std::string path = candidates.front().lexically_normal();
  try {
    return judge_content(path, read_exercise(candidates), "tests/starters" / inside);
  } catch (const Error& error) {
    return {nullptr, Part::State::unreadable, path, error.what()};
  }
}

Part part_from(const Exercise& exercise, const std::string& path, const std::string& bytes) {
  return belonging_to(exercise, judge_content(path, bytes, exercise.starter()));
}

Submission::Submission(const Course& course, const Parts& own, StageNumbers released)
    : course_(course), borrowing_(Borrowing::if_needed), released_(std::move(released)) {
  for (const Exercise* exercise : course.exercises()) {
    own_[exercise->name] = {exercise, Part::State::missing, exercise->in("exercises"), ""};
  }
  for (const Part& part : own) own_[part.exercise->name] = part;
}

Submission::Submission(const Course& course, const fs::path& folder, Borrowing borrowing)
    : course_(course), borrowing_(borrowing) {
  for (const Exercise* exercise : course.exercises()) {
    own_[exercise->name] = belonging_to(*exercise, read_own_file(folder, exercise->in("")));
  }
}

Parts Submission::parts_for(const Exercise& exercise) const {
  Parts parts{own_.at(exercise.name)};
  Strings files = included_names(parts.front().text);
  for (const std::string& name : exercise.builds_on) files.push_back(name + ".hpp");
  add_used(parts, files, &exercise);
  return parts;
}

Parts Submission::parts_used_by(std::string_view source) const {
  Parts parts;
  add_used(parts, included_names(source), nullptr);
  return parts;
}

void Submission::add_used(Parts& parts, const Strings& files, const Exercise* user) const {
  for (const Exercise* exercise : course_.exercises()) {
    if (exercise == user) break;
    const auto is_named = [&](const std::string& file) {
      return canonical_name(file) == canonical_name(exercise->file());
    };
    const auto is_taken = [&](const Part& part) { return part.exercise == exercise; };
    if (std::none_of(files.begin(), files.end(), is_named)) continue;
    if (std::any_of(parts.begin(), parts.end(), is_taken)) continue;
    parts.push_back(resolve(*exercise, user));
    add_used(parts, included_names(parts.back().text), user);
  }
}

Part Submission::resolve(const Exercise& exercise, const Exercise* user) const {
  const Part& own = own_.at(exercise.name);
  const bool is_earlier = user == nullptr || exercise.stage < user->stage;
  const bool wanted = own.state == Part::State::missing || own.state == Part::State::untouched ||
                      borrowing_ == Borrowing::everything ||
                      (borrowing_ == Borrowing::earlier_stages && is_earlier);
  const fs::path reference = exercise.in("solutions");
  const bool is_released = !released_ || released_->contains(exercise.stage);
  if (!wanted || !is_released || !fs::exists(reference)) return own;
  return {&exercise, Part::State::borrowed, reference, read_text(reference)};
}

void require_submission_folder(const Course& course, const fs::path& folder) {
  for (const Stage& stage : course.stages) {
    if (!entries_named(folder, fmt::format("stage{}", stage.number)).empty()) return;
  }
  Strings known;
  for (const fs::path& usual :
       {fs::path("exercises"), fs::path("solutions"), folder / "exercises"}) {
    if (fs::is_directory(usual)) known.push_back(usual);
  }
  throw Error(
      "FROM={} {}. It must be laid out like exercises/, with stage1/, stage2/ and so on.\n"
      "Such folders here: {}.",
      folder.string(), fs::is_directory(folder) ? "holds no stage" : "is not a folder",
      join(known, ", "));
}

void write_parts(const Parts& parts, const fs::path& folder) {
  for (const Part& part : parts) {
    if (part.state == Part::State::missing || part.state == Part::State::unreadable) continue;
    std::string text = part.text;
    // On the student's own system "Channel.hpp" may well find channel.hpp.
    for (const std::string& name : included_names(part.text)) {
      for (const Part& other : parts) {
        const std::string file = other.exercise->file();
        if (canonical_name(name) != canonical_name(file)) continue;
        text = replace_all(text, '"' + name + '"', '"' + file + '"');
      }
    }
    write_file(folder / part.exercise->file(), with_original_path(text, part.path));
  }
}

std::string with_original_path(const std::string& text, const std::string& path) {
  std::string literal;
  for (const char byte : path) literal += fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
  return fmt::format("#line 1 \"{}\"\n{}\n", literal, text);
}

}  // namespace grader
