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
};

// Also "channel (1).hpp", "channel.h" and "channel.hpp.txt", so that a note can name them.
bool resembles(const fs::path& path, const Exercise& exercise) {
  const std::string name = canonical_name(path.filename());
  return name == canonical_name(exercise.file()) ||
         (name.starts_with(canonical_name(exercise.name)) && contains(name, ".h"));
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

std::vector<Candidate> candidates_for(const Exercise& exercise,
                                      const std::vector<FoundFile>& files) {
  std::vector<Candidate> candidates;
  for (const FoundFile& file : files) {
    if (!resembles(file.path, exercise)) continue;
    // As in a check, the exact name hides those beside it that differ in case.
    const fs::path exact = file.path.parent_path() / exercise.file();
    const auto is_exact = [&](const FoundFile& other) { return other.path == exact; };
    if (file.path != exact && std::any_of(files.begin(), files.end(), is_exact)) continue;
    candidates.push_back(
        {&file, spot_of(file.path, exercise),
         file.problem.empty()
             ? part_from(exercise, exercise.in("exercises"), file.bytes)
             : unreadable(exercise, fmt::format("{} {}.", file.path.string(), file.problem))});
  }
  const auto rank = [](const Candidate& candidate) {
    return std::tuple(candidate.spot, candidate.part.state == Part::State::untouched,
                      candidate.file);
  };
  std::sort(candidates.begin(), candidates.end(),
            [&](const Candidate& a, const Candidate& b) { return rank(a) < rank(b); });
  return candidates;
}

void choose(const Exercise& exercise, const std::vector<FoundFile>& files, HandIn& hand_in) {
  const std::vector<Candidate> candidates = candidates_for(exercise, files);
  if (candidates.empty()) return;
  const Candidate& best = candidates.front();
  const std::string path = best.file->path;
  if (best.spot > Spot::elsewhere) {
    if (best.part.state == Part::State::untouched || contains(path, "tests/")) return;
    hand_in.notes[exercise.name] = fmt::format(
        "{} was not taken: {}.", path,
        best.spot == Spot::misnamed ? "its name differs" : "that folder is the course's");
    return;
  }
  hand_in.parts.push_back(best.part);
  for (const Candidate& other : std::span(candidates).subspan(1)) {
    if (other.spot > Spot::elsewhere || other.part.text == best.part.text ||
        other.part.state == Part::State::untouched) {
      continue;
    }
    if (other.spot == best.spot) {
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

HandIn search(const Course& course, const Stage& stage, const fs::path& submission,
              InnerArchives inner) {
  std::vector<const Exercise*> exercises = course.exercises();
  std::erase_if(exercises, [&](const Exercise* later) { return later->stage > stage.number; });
  const auto is_wanted = [&](const fs::path& path) {
    return std::any_of(exercises.begin(), exercises.end(),
                       [&](const Exercise* exercise) { return resembles(path, *exercise); });
  };
  HandIn hand_in;
  std::vector<FoundFile> files;
  try {
    files = find_files(submission, is_wanted, inner);
  } catch (const Error& error) {
    hand_in.problem = error.what();
  }
  constexpr std::size_t kMostFiles = 1000;
  if (files.size() > kMostFiles) {
    return {.problem = fmt::format("More than {} files are named like exercises.", kMostFiles)};
  }
  for (const Exercise* exercise : exercises) choose(*exercise, files, hand_in);
  return hand_in;
}

}  // namespace

HandIn read_hand_in(const Course& course, const Stage& stage, const fs::path& submission) {
  HandIn plain = search(course, stage, submission, InnerArchives::skip);
  const auto is_of_stage = [&](const Part& part) { return part.exercise->stage == stage.number; };
  if (!plain.problem.empty() || std::any_of(plain.parts.begin(), plain.parts.end(), is_of_stage)) {
    return plain;
  }
  // Many course systems put each student's upload in a folder of its own.
  return search(course, stage, submission, InnerArchives::open);
}

}  // namespace tools
