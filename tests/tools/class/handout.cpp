// `make handout`.
#include "grader/text.hpp"
#include "tools/class/scheme.hpp"
#include "tools/class/selection.hpp"

namespace tools {

using namespace grader;

namespace {

StageNumbers stages_to_hand_out(const Course& course, const std::string& value) {
  const int first = course.stages.front().number;
  const StageNumbers stages = stage_numbers(
      course, "STAGES",
      value.empty() ? fmt::format("{}-{}", first, course.stages.back().number) : value);
  const std::string whole = fmt::format("{}-{}", first, *stages.rbegin());
  if (stages != stage_numbers(course, "STAGES", whole)) {
    throw Error("Each stage builds on those before it, so write STAGES={}.", whole);
  }
  return stages;
}

// What was handed out stays in the repository's history, so it cannot be taken back there.
void require_room_for(const FileSet& files, const fs::path& out) {
  if (!fs::exists(out)) return;
  if (!fs::is_directory(out) || (!fs::is_empty(out) && !fs::exists(out / kHandoutIndex))) {
    throw Error("OUT={} is neither empty nor an earlier handout.", out.string());
  }
  for (const auto& [path, print] : read_index(out)) {
    const bool is_reference = path.starts_with("solutions/") && fs::exists(path);
    if (files.contains(path) || !(is_reference || path.ends_with("/stage.toml"))) continue;
    throw Error("OUT={} has already handed out {}. Widen STAGES and RELEASE, or name a new folder.",
                out.string(), path);
  }
}

// Commits the handout's own files, and nothing that somebody else has put there.
void commit(Runner& runner, const fs::path& out, const Strings& paths, const std::string& subject) {
  const Strings git{"env", "-u", "GIT_DIR", "-u", "GIT_INDEX_FILE", "git", "-C", out};
  if (!fs::exists(out / ".git")) output_of(runner, git + Strings{"init", "-q", "-b", "main"});
  output_of(runner, git + Strings{"update-index", "--add", "--remove", "--"} + paths);
  if (runner.run({git + Strings{"diff", "--cached", "--quiet", "--"} + paths}).ok()) return;
  Strings author;
  if (!runner.run({git + Strings{"config", "user.email"}}).ok()) {
    author = {"-c", "user.name=Worker pools course", "-c", "user.email=course@example.invalid"};
  }
  output_of(runner, git + author + Strings{"commit", "-q", "-m", subject, "--"} + paths);
}

}  // namespace

int handout(Session& session, const Settings& settings) {
  if (settings.out.empty()) throw Error("Name a folder: make handout OUT=dir");
  const StageNumbers stages = stages_to_hand_out(session.course, settings.stages);
  const StageNumbers released = stage_numbers(session.course, "RELEASE", settings.release);
  if (!std::includes(stages.begin(), stages.end(), released.begin(), released.end())) {
    throw Error("RELEASE={} goes beyond STAGES={}.", settings.release, settings.stages);
  }
  fs::path out = fs::weakly_canonical(fs::absolute(settings.out));
  if (!out.has_filename()) out = out.parent_path();

  FileSet files = handout_files(session.course, stages, released);
  const std::string index = index_of(files);
  files[kHandoutIndex] = index;
  require_room_for(files, out);
  // So that an interrupted first run leaves a folder that the next one accepts.
  if (!fs::exists(out / kHandoutIndex)) write_file(out / kHandoutIndex, "");
  const Changes changes = lay_over(out, files);

  Strings paths = changes.paths;
  for (const auto& [path, content] : files) {
    if (fs::is_regular_file(out / path) && read_file(out / path) == content) paths.push_back(path);
  }
  const std::string contents = fmt::format(
      "{}, with {}", stages.size() == 1 ? "stage 1" : fmt::format("stages 1-{}", *stages.rbegin()),
      released.empty() ? "no references" : "the references of " + settings.release);
  commit(session.runner, out, paths, "Hand out " + contents);

  // Each release unpacks to a folder of its own, and so never over a student's work.
  const std::string top_folder =
      fmt::format("worker-pools-1-{}-{}", *stages.rbegin(), fingerprint(index).substr(0, 6));
  write_tarball(session.runner, out.string() + ".tar.gz", top_folder, files);
  for (const std::string& path : changes.set_aside) {
    print(fmt::format("An edited course file has changed. The edited one is now {}\n", path));
  }
  print(printable(fmt::format("Wrote {0} and {0}.tar.gz: {1}.\n", out.string(), contents)));
  return kPassed;
}

}  // namespace tools
