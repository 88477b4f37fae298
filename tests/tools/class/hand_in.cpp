#include "tools/class/hand_in.hpp"

#include "grader/text.hpp"
#include "tools/class/unpack.hpp"

namespace tools {

using namespace grader;

namespace {

// From best to worst.
enum class Spot : std::uint8_t { proper, elsewhere, misnamed, not_theirs };

struct Candidate {
  const FoundFile* file;
  Spot spot;
  Part part;

  std::pair<bool, Spot> standing() const { return {file->is_in_inner_archive, spot}; }
};

// Also of "channel (1).hpp", "channel.h" and "Copy of channel.hpp", so that a note can name them.
const Exercise* exercise_resembled(const Course& course, const fs::path& path) {
  const std::string name = canonical_name(path.filename());
  const Exercise* best = nullptr;
  for (const Exercise* exercise : course.exercises()) {
    if (!contains(name, canonical_name(exercise->name)) || !contains(name, ".h")) continue;
    if (best == nullptr || exercise->name.size() > best->name.size()) best = exercise;
  }
  return best;
}

Spot spot_of(const fs::path& path, const Exercise& exercise) {
  const std::string folder = '/' + canonical_name(path.parent_path()) + '/';
  const std::string stage = fmt::format("/stage{}/", exercise.stage);
  const bool is_named = canonical_name(path.filename()) == canonical_name(exercise.file());
  if (is_named && folder.ends_with("/exercises" + stage)) return Spot::proper;
  for (const std::string_view ours :
       {"/solutions/stage", "/tests/stage", "/tests/starters/", "/tests/corpus/", "/tests/tools/",
        "/tests/support/", "/tests/explorer/", "/lessons/", "/build/scratch/", "/drills/"}) {
    if (contains(folder, ours)) return Spot::not_theirs;
  }
  return is_named ? Spot::elsewhere : Spot::misnamed;
}

Part unreadable(const Exercise& exercise, const std::string& why) {
  return {&exercise, Part::State::unreadable, exercise.in("exercises"), why};
}

// A starter comes after any real work, unless it means "lend me the reference".
std::vector<Candidate> candidates_for(const Course& course, const Exercise& exercise,
                                      const std::vector<FoundFile>& files, bool is_released) {
  std::vector<Candidate> candidates;
  for (const FoundFile& file : files) {
    if (exercise_resembled(course, file.path) != &exercise) continue;
    // As in a check, the exact name hides those beside it that differ in case.
    const fs::path exact = file.path.parent_path() / exercise.file();
    const auto is_exact = [&](const FoundFile& other) { return other.path == exact; };
    const bool is_namesake =
        canonical_name(file.path.filename()) == canonical_name(exercise.file());
    if (is_namesake && file.path != exact && std::any_of(files.begin(), files.end(), is_exact))
      continue;
    candidates.push_back(
        {&file, spot_of(file.path, exercise),
         file.problem.empty()
             ? part_from(exercise, exercise.in("exercises"), file.bytes)
             : unreadable(exercise, fmt::format("{} {}.", file.path.string(), file.problem))});
  }
  const auto rank = [&](const Candidate& candidate) {
    const bool is_starter = candidate.part.state == Part::State::untouched;
    return std::tuple(candidate.spot > Spot::elsewhere, is_starter && !is_released,
                      candidate.standing(), is_starter, candidate.file);
  };
  std::sort(candidates.begin(), candidates.end(),
            [&](const Candidate& a, const Candidate& b) { return rank(a) < rank(b); });
  return candidates;
}

void note_what_was_passed_over(const std::vector<Candidate>& candidates, HandIn& hand_in) {
  for (const Candidate& candidate : candidates) {
    const std::string path = candidate.file->path;
    if (candidate.spot <= Spot::elsewhere || candidate.part.state == Part::State::untouched ||
        contains(path, "tests/")) {
      continue;
    }
    const bool is_misnamed = candidate.spot == Spot::misnamed;
    // Beside a starter, the course's own copy is no news.
    if (!is_misnamed && candidates.front().spot <= Spot::elsewhere) continue;
    hand_in.notes[candidate.part.exercise->name] =
        fmt::format("{} was not taken: {}.", path,
                    is_misnamed ? "its name differs" : "that folder is the course's");
    return;
  }
}

void choose(const std::vector<Candidate>& candidates, HandIn& hand_in) {
  if (candidates.empty()) return;
  const Candidate& best = candidates.front();
  const Exercise& exercise = *best.part.exercise;
  const std::string path = best.file->path;
  if (best.spot > Spot::elsewhere || best.part.state == Part::State::untouched) {
    note_what_was_passed_over(candidates, hand_in);
  }
  if (best.spot > Spot::elsewhere) return;
  hand_in.parts.push_back(best.part);
  for (const Candidate& other : std::span(candidates).subspan(1)) {
    if (other.spot > Spot::elsewhere || other.part.text == best.part.text ||
        other.part.state == Part::State::untouched) {
      continue;
    }
    if (other.standing() == best.standing()) {
      hand_in.parts.back() =
          unreadable(exercise, fmt::format("Both {} and {} could be meant, and they differ.", path,
                                           other.file->path.string()));
    } else {
      hand_in.notes[exercise.name] =
          fmt::format("Graded {}, not {}.", path, other.file->path.string());
    }
    return;
  }
}

HandIn search(const Course& course, const Stage& stage, const StageNumbers& released,
              const fs::path& submission, InnerArchives inner) {
  const auto is_wanted = [&](const fs::path& path) {
    const Exercise* exercise = exercise_resembled(course, path);
    return exercise != nullptr && exercise->stage <= stage.number;
  };
  Findings found;
  try {
    found = find_files(submission, is_wanted, inner);
  } catch (const Error& error) {
    return {.problem = error.what()};
  }
  constexpr std::size_t kMostFiles = 1000;
  if (found.files.size() > kMostFiles) {
    return {.problem = fmt::format("More than {} files are named like exercises.", kMostFiles)};
  }
  constexpr std::size_t kMostArchivesNamed = 3;
  found.unopened.resize(std::min(found.unopened.size(), kMostArchivesNamed));
  HandIn hand_in{.unopened = found.unopened};
  for (const Exercise* exercise : course.exercises()) {
    const bool is_released = exercise->stage < stage.number && released.contains(exercise->stage);
    choose(candidates_for(course, *exercise, found.files, is_released), hand_in);
  }
  return hand_in;
}

}  // namespace

HandIn read_hand_in(const Course& course, const Stage& stage, const StageNumbers& released,
                    const fs::path& submission) {
  // Many course systems put each student's upload in a folder of its own.
  HandIn whole = search(course, stage, released, submission, InnerArchives::open);
  if (whole.problem.empty()) return whole;
  // An archive within it that is too large must not cost the files beside it.
  HandIn plain = search(course, stage, released, submission, InnerArchives::skip);
  if (plain.parts.empty()) return whole;
  plain.unopened = {"The archives within it were not opened. " + whole.problem};
  return plain;
}

}  // namespace tools
