// What leaves a student's copy of the course, and what comes into it.
#include "grader/files.hpp"
#include "grader/text.hpp"
#include "tools/shared/file_set.hpp"
#include "tools/submit/commands.hpp"

namespace tools {

using namespace grader;

int submit(Session& session, const std::string& out) {
  const std::string path = out.empty() ? "build/submission.tar.gz" : out;
  if (!path.ends_with(".tar.gz")) throw Error("OUT={} must end in .tar.gz.", path);
  const Submission submission = session.submission();
  FileSet files;
  std::string written;
  for (const Exercise* exercise : session.course.exercises()) {
    const Part& part = submission.own(*exercise);
    if (part.state == Part::State::unreadable) throw Error("Nothing was packed. {}", part.text);
    if (part.state == Part::State::missing) {
      print(printable(part.path + " is missing.\n"));
      continue;
    }
    files[exercise->in("")] = part.text;
    if (part.state == Part::State::written) written += "  " + part.path + '\n';
  }
  // Drills, and other work that earns no points.
  const fs::path folder = session.options.from.empty() ? "exercises" : session.options.from;
  for (const fs::path& starter : files_under("tests/starters", "pp")) {
    const fs::path name = starter.lexically_relative("tests/starters");
    if (files.contains(name) || !fs::is_regular_file(folder / name)) continue;
    const std::string text = read_text(folder / name);
    if (text == read_text(starter)) continue;
    files[name] = text;
    written += "  " + (folder / name).string() + '\n';
  }
  if (written.empty()) throw Error("Nothing was packed: every exercise is still its starter.");
  write_tarball(session.runner, path, "exercises", files);
  print(printable(fmt::format("Hand in {}. It holds your work on:\n{}", path, written)));
  return kPassed;
}

int update(Session& session) {
  const std::string& tarball = session.options.file;
  if (tarball.empty()) throw Error("Name the new handout: make update FILE=handout.tar.gz");
  if (!fs::is_regular_file(tarball)) throw Error("There is no file {}.", tarball);
  if (!fs::exists(kHandoutIndex)) throw Error("This copy of the course is not a handout.");
  const Scratch scratch;
  output_of(session.runner, {"tar", "-xf", fs::absolute(tarball), "--strip-components=1",
                             "--no-same-owner", "-C", scratch.path()});
  FileSet handout;
  for (const auto& [path, print] : read_index(scratch.path())) {
    handout[path] = read_file(scratch / path);
  }
  if (handout.empty()) throw Error("{} is not a handout of this course.", tarball);
  for (const Stage& stage : session.course.stages) {
    if (handout.contains(stage.lesson())) continue;
    throw Error("{} is older than this copy: it lacks stage {}.", tarball, stage.number);
  }
  const auto handed_out = read_index(".");
  for (const Exercise* exercise : session.course.exercises()) {
    const std::string reference = exercise->in("solutions");
    if (!handed_out.contains(reference) || handout.contains(reference)) continue;
    throw Error("{} is older than this copy: it lacks {}.", tarball, reference);
  }
  handout[kHandoutIndex] = read_file(scratch / kHandoutIndex);

  const Changes changes = lay_over(".", handout);
  for (const std::string& path : changes.set_aside) {
    print(fmt::format("You had edited a course file that has changed. Yours is now {}\n", path));
  }
  print(fmt::format("Updated {}. Your exercises are as you left them.\n",
                    count_of(changes.paths.size(), "file")));
  return kPassed;
}

}  // namespace tools
